// Reads what matching needs from a JSON report. Other keys pass, as later releases may add some.
#include "onnx/config/baseline.h"
#include "onnx/config/json_file.h"

// With two keys of one name, as a careless merge leaves them, the second would go unread.
static Json without_repeats(Json object) {
    json_members(object);
    return object;
}

static Location read_location(Json at) {
    return (Location){.graph = json_text(json_member(at, "graph"), NULL),
                      .op_type = json_text(json_member(at, "op_type"), NULL),
                      .node_name = json_text(json_member(at, "node_name"), NULL),
                      .node_index = (size_t)json_whole(json_member(at, "node_index"), 0, UINT32_MAX, 0),
                      .value = json_text(json_member(at, "value"), NULL),
                      .module = json_text(json_member(at, "module"), NULL)};
}

static void read_finding(Json at, Names severities, KnownModel *model) {
    const Rule *rule = rule_named(json_name(json_required(at, "rule"), ""));
    Json severity = json_required(at, "severity");
    int position = json_choose(severity, "severity", json_text(severity, ""), severities);
    KnownFinding finding = {.message = json_text(json_required(at, "message"), "")};
    finding.location = read_location(without_repeats(json_member(at, "location")));
    finding.count = (size_t)json_whole(json_member(at, "count"), 1, UINT32_MAX, 1);
    model->foreign += !rule;
    if (!rule || position < 0)
        return;
    finding.rule = (RuleId)(rule - rules);
    finding.severity = (Severity)position;
    PUSH(at.file->arena, model->findings, finding);
}

static KnownModel read_model(Json at, Names severities) {
    KnownModel model = {json_text(json_required(at, "path"), "")};
    model.omitted = (size_t)json_whole(json_member(at, "findings_omitted"), 0, UINT32_MAX, 0);
    JsonList findings = json_items(json_required(at, "findings"));
    for (size_t i = 0; i < findings.count && !at.file->error; i++)
        read_finding(without_repeats(findings.items[i]), severities, &model);
    return model;
}

static void expect_report(Json top) {
    if (top.item && !cJSON_IsObject(top.item))
        json_mistake(top, "this is no report, which is an object, in { }");
    if (json_has_version(top, "report_version"))
        return;
    if (json_member(top, "runs").item)
        json_mistake(top, "this is SARIF");
    json_mistake(top, "this is no report, as it lacks the key \"report_version\"");
}

const char *read_baseline(Arena *arena, const char *path, Bytes contents, Baseline *baseline) {
    JsonFile file = {arena, path};
    Json top = json_parse_file(&file, contents, MAX_BASELINE_BYTES);
    expect_report(top);
    Json list = json_member(without_repeats(top), "models");
    if (!list.item)
        json_mistake(top, "this report is of no model");
    Names severities = {0};
    for (Severity severity = 0; severity < SEVERITY_COUNT; severity++)
        PUSH(arena, severities, severity_name(severity));
    JsonList models = json_items(list);
    *baseline = (Baseline){0};
    for (size_t i = 0; i < models.count && !file.error; i++)
        PUSH(arena, *baseline, read_model(without_repeats(models.items[i]), severities));
    return json_close_file(&file);
}
