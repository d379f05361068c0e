// The JSON report, as schemas/report.schema.json describes it.
#include "cli/report/report.h"

#include "cli/report/agreement.h"
#include "cli/report/difference.h"
#include "onnx/proto/metadata.h"

enum { REPORT_VERSION = 1 };

static cJSON *finding_json(const Finding *finding) {
    cJSON *object = cJSON_CreateObject();
    add_string(object, "rule", rules[finding->rule].name);
    add_string(object, "severity", severity_name(finding_severity(finding)));
    add_string(object, "message", finding->message);
    add_string(object, "help", finding->help);
    add_item(object, "location", location_json(&finding->location));
    if (finding->count > 1)
        add_integer(object, "count", (int64_t)finding->count);
    if (finding->fixable)
        cJSON_AddTrueToObject(object, "fixable");
    if (finding->known)
        cJSON_AddTrueToObject(object, "known");
    return object;
}

static cJSON *baseline_json(const Job *job) {
    cJSON *object = cJSON_CreateObject();
    add_integer(object, "known", (int64_t)job->findings.known_count);
    add_integer(object, "gone", (int64_t)job->baseline.gone);
    return object;
}

static cJSON *opsets_json(Arena *arena, Opsets opsets) {
    cJSON *object = cJSON_CreateObject();
    Table seen = {0};
    EACH (opset, opsets) {
        const char *domain = valid_utf8(arena, opset->domain);
        if (table_mark(arena, &seen, domain, strlen(domain)))
            add_integer(object, domain, find_opset(opsets, opset->domain)->version);
    }
    return object;
}

static cJSON *repairs_json(Repairs repairs) {
    cJSON *list = cJSON_CreateArray();
    EACH (repair, repairs) {
        cJSON *entry = cJSON_CreateObject();
        add_string(entry, "rule", rules[repair->rule].name);
        add_string(entry, "action", repair->action);
        cJSON_AddItemToArray(list, entry);
    }
    return list;
}

static cJSON *conversion_json(Arena *arena, const Conversion *conversion) {
    cJSON *object = cJSON_CreateObject(), *changes = cJSON_CreateArray();
    add_integer(object, "ir_version", conversion->ir_version);
    add_item(object, "opsets", opsets_json(arena, conversion->opsets));
    EACH (change, conversion->changes) {
        cJSON *entry = cJSON_CreateObject();
        add_string(entry, "op_type", change->op_type);
        add_integer(entry, "count", (int64_t)change->count);
        add_string(entry, "action", change->action);
        cJSON_AddItemToArray(changes, entry);
    }
    add_item(object, "changes", changes);
    if (conversion->repairs.count)
        add_item(object, "repairs", repairs_json(conversion->repairs));
    if (conversion->simplified)
        add_item(object, "simplified", simplified_json(conversion->simplified));
    if (conversion->precision)
        add_item(object, "precision", precision_json(conversion->precision));
    return object;
}

static cJSON *coverage_json(Arena *arena, const Coverage *coverage) {
    cJSON *object = cJSON_CreateObject(), *gaps = cJSON_CreateArray();
    add_integer(object, "nodes", (int64_t)coverage->nodes);
    add_integer(object, "with_equivalent", (int64_t)coverage->named);
    add_integer(object, "with_call", (int64_t)coverage->called);
    EACH (gap, coverage->gaps) {
        cJSON *entry = cJSON_CreateObject(), *locations = cJSON_CreateArray();
        add_string(entry, "op_type", gap->op_type);
        add_string(entry, "note", gap->note);
        add_integer(entry, "count", (int64_t)gap->nodes.count);
        for (size_t i = 0; i < gap->nodes.count && i < MAX_LISTED_NODES; i++) {
            Location location = node_location(arena, gap->nodes.items[i]);
            cJSON_AddItemToArray(locations, location_json(&location));
        }
        add_item(entry, "locations", locations);
        cJSON_AddItemToArray(gaps, entry);
    }
    add_item(object, "gaps", gaps);
    return object;
}

static void write_verdicts(Sink *sink, const Job *job) {
    json_open(sink, "targets", '[');
    EACH (verdict, job->verdicts) {
        cJSON *object = cJSON_CreateObject();
        add_string(object, "name", verdict->target);
        cJSON_AddBoolToObject(object, "loads", !verdict->reasons.count);
        add_item(object, "reasons", json_strings(verdict->reasons));
        if (verdict->caveats.count)
            add_item(object, "caveats", json_strings(verdict->caveats));
        json_put(sink, NULL, object);
    }
    json_close(sink);
}

static void begin(Sink *sink, const Report *report) {
    (void)report;
    cJSON *tool = cJSON_CreateObject();
    add_string(tool, "name", "onnxvet");
    add_string(tool, "version", ONNXVET_VERSION);
    json_open(sink, NULL, '{');
    json_put(sink, "report_version", json_integer(REPORT_VERSION));
    json_put(sink, "tool", tool);
}

static void write_job(Sink *sink, const Report *report, Job *job) {
    if (!report->models)
        json_open(sink, "models", '[');
    json_open(sink, NULL, '{');
    json_put(sink, "path", json_string(job->path));
    json_put(sink, "ok", cJSON_CreateBool(job_is_ok(job)));
    if (job->model) {
        json_put(sink, "ir_version", json_integer(job->ir_version));
        json_put(sink, "opsets", opsets_json(&job->arena, job->opsets));
    }
    json_open(sink, "findings", '[');
    EACH (finding, job->findings.list)
        json_put(sink, NULL, finding_json(finding));
    json_close(sink);
    if (findings_omitted(&job->findings))
        json_put(sink, "findings_omitted", json_integer((int64_t)findings_omitted(&job->findings)));
    if (job->baseline.is_used)
        json_put(sink, "baseline", baseline_json(job));
    if (job->written)
        json_put(sink, "output", json_string(job->written));
    if (job->data_files.count)
        json_put(sink, "data_files", json_strings(job->data_files));
    if (job->written && job->conversion)
        json_put(sink, "conversion", conversion_json(&job->arena, job->conversion));
    else if (job->conversion && job->conversion->nearest_opset.domain)
        json_put(sink, "nearest_opset",
                 opsets_json(&job->arena, (Opsets){(Opset *)&job->conversion->nearest_opset, 1}));
    if (job->python) {
        json_put(sink, "python", json_string(job->python));
        json_put(sink, "weights", json_string(job->weights));
    }
    if (job_is_ok(job) && job->coverage)
        json_put(sink, "pytorch", coverage_json(&job->arena, job->coverage));
    if (job->verdicts.count)
        write_verdicts(sink, job);
    if (job->difference)
        write_difference_json(sink, job);
    if (job->agreement)
        json_put(sink, "run", agreement_json(job->agreement));
    if (job->inspection)
        write_inspection_json(sink, job);
    json_close(sink);
}

static void end(Sink *sink, const Report *report) {
    if (report->models)
        json_close(sink);
    json_put(sink, "ok", cJSON_CreateBool(report->status == EXIT_SOUND));
    json_close(sink);
}

const Writer json_writer = {"json", begin, write_job, end};
