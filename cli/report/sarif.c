// SARIF 2.1.0, with all that GitHub's code scanning asks for.
#include "cli/report/report.h"

#include <ctype.h>
#include <inttypes.h>

static cJSON *holding(const char *key, cJSON *item) {
    cJSON *object = cJSON_CreateObject();
    add_item(object, key, item);
    return object;
}

static cJSON *rule_json(Arena *arena, const Rule *rule) {
    cJSON *object = holding("id", json_string(rule->name));
    const char *stop = strstr(rule->why, ". ");
    add_item(
        object, "shortDescription",
        holding("text", json_string(stop ? text_copy(arena, rule->why, (size_t)(stop + 1 - rule->why)) : rule->why)));
    add_item(object, "fullDescription", holding("text", json_string(rule->why)));
    add_item(
        object, "help",
        holding("text", json_string(text(arena, "%s Run 'onnxvet explain %s' for examples.", rule->why, rule->name))));
    add_item(object, "defaultConfiguration", holding("level", json_string(severity_name(rule->severity))));
    return object;
}

static void begin(Sink *sink, const Report *report) {
    (void)report;
    Arena scratch = {0};
    json_open(sink, NULL, '{');
    json_put(sink, "$schema", json_string("https://json.schemastore.org/sarif-2.1.0.json"));
    json_put(sink, "version", json_string("2.1.0"));
    json_open(sink, "runs", '[');
    json_open(sink, NULL, '{');
    json_open(sink, "tool", '{');
    json_open(sink, "driver", '{');
    json_put(sink, "name", json_string("onnxvet"));
    json_put(sink, "version", json_string(ONNXVET_VERSION));
    json_open(sink, "rules", '[');
    for (RuleId rule = 0; rule < RULE_COUNT; rule++)
        json_put(sink, NULL, rule_json(&scratch, &rules[rule]));
    for (int level = 0; level < 3; level++)
        json_close(sink);
    json_open(sink, "results", '[');
    arena_free(&scratch);
}

static const char *uri_of(Arena *arena, const char *path) {
    Buffer uri = {.arena = arena};
    append_string(&uri, *path == '/' ? "file://" : "");
    for (const unsigned char *at = (const unsigned char *)path; *at; at++)
        append(&uri, isalnum(*at) || strchr("/-._~", *at) ? "%c" : "%%%02X", *at);
    return uri.data;
}

static cJSON *locations_json(const char *uri, const Location *at) {
    // A binary file has only a line 1.
    int64_t line = at->line ? (int64_t)at->line : 1, column = at->line ? (int64_t)at->column : 1;
    cJSON *region = holding("startLine", json_integer(line));
    add_integer(region, "startColumn", column);
    add_integer(region, "endLine", line);
    add_integer(region, "endColumn", column + 1);
    cJSON *physical = holding("artifactLocation", holding("uri", json_string(uri))), *array = cJSON_CreateArray();
    add_item(physical, "region", region);
    cJSON_AddItemToArray(array, holding("physicalLocation", physical));
    return array;
}

// An FNV-1a hash. It leaves out sizes, and the index of a named node, so that an alert outlives a new export.
static const char *fingerprint(Arena *arena, Table *seen, const Finding *finding) {
    const Location *at = &finding->location;
    const char *identity =
        text(arena, "%s\n%s\n%s\n%s", rules[finding->rule].name, at->graph ? at->graph : "",
             at->node_name ? at->node_name : text(arena, "%zu", at->node_index), at->value ? at->value : "");
    uint64_t hash = 0xCBF29CE484222325;
    for (const char *byte = identity; *byte; byte++)
        hash = (hash ^ (unsigned char)*byte) * 0x100000001B3;
    size_t **count = (size_t **)table_slot(arena, seen, identity);
    *count = *count ? *count : NEW(arena, size_t);
    return text(arena, "%016" PRIx64 ":%zu", hash, ++**count);
}

// In a message, square brackets would make a link, and braces a placeholder.
static const char *message_of(Arena *arena, const Finding *finding) {
    const char *place = place_text(arena, &finding->location), *origin = origin_text(arena, &finding->location);
    const char *help = help_text(arena, finding);
    const char *plain =
        text(arena, "%s%s%s%s%s%s%s", message_text(arena, finding), place ? "; at " : "", place ? place : "",
             origin ? "; from " : "", origin ? origin : "", help ? ". Help: " : "", help ? help : "");
    Buffer out = {.arena = arena};
    for (const char *at = printable(arena, plain); *at; at++)
        append(&out, "%s%c", *at == '{' ? "{" : *at == '}' ? "}" : strchr("[]\\", *at) ? "\\" : "", *at);
    return out.data;
}

// A run that writes a model has only that one, so the list of results can be closed here.
static void write_data_files(Sink *sink, Job *job) {
    json_close(sink);
    json_open(sink, "artifacts", '[');
    EACH (path, job->data_files) {
        const char *uri = uri_of(&job->arena, repository_path(&job->arena, *path));
        cJSON *artifact = holding("location", holding("uri", json_string(uri)));
        add_item(artifact, "description", holding("text", json_string("Weights that the written model needs.")));
        json_put(sink, NULL, artifact);
    }
}

static void write_job(Sink *sink, const Report *report, Job *job) {
    Arena *arena = &job->arena;
    const char *uri = job->findings.list.count ? uri_of(arena, repository_path(arena, job->path)) : NULL;
    Table seen = {0};
    EACH (finding, job->findings.list) {
        // A known finding stays, or its alert would be closed as fixed.
        if (!is_shown(job, &(Finding){finding->rule, finding->unproven, .harmless = finding->harmless}))
            continue;
        cJSON *result = holding("ruleId", json_string(rules[finding->rule].name));
        add_integer(result, "ruleIndex", finding->rule);
        add_string(result, "level", severity_name(finding_severity(finding)));
        add_item(result, "message", holding("text", json_string(message_of(arena, finding))));
        add_item(result, "locations", locations_json(uri, &finding->location));
        add_item(result, "partialFingerprints",
                 holding("primaryLocationLineHash", json_string(fingerprint(arena, &seen, finding))));
        if (report->has_baseline)
            add_string(result, "baselineState", finding->known ? "unchanged" : "new");
        json_put(sink, NULL, result);
    }
    if (job->data_files.count)
        write_data_files(sink, job);
}

static void end(Sink *sink, const Report *report) {
    (void)report;
    while (sink->depth)
        json_close(sink);
}

const Writer sarif_writer = {"sarif", begin, write_job, end};
