#include "cli/report/difference.h"

#include "onnx/compare/difference.h"

static void add_port(cJSON *object, const char *key, const char *name, const char *type, bool has_default) {
    if (!name)
        return;
    cJSON *port = cJSON_CreateObject();
    add_string(port, "name", name);
    add_string(port, "type", type);
    if (has_default)
        cJSON_AddTrueToObject(port, "has_default");
    add_item(object, key, port);
}

static void write_ports(Sink *sink, const char *key, const PortChanges *ports) {
    json_open(sink, key, '[');
    EACH (change, ports->changes) {
        cJSON *object = cJSON_CreateObject();
        add_port(object, "old", change->old_name, change->old_type, change->had_default);
        add_port(object, "new", change->new_name, change->new_type, change->has_default);
        cJSON_AddBoolToObject(object, "breaks", change->breaks);
        json_put(sink, NULL, object);
    }
    json_close(sink);
}

static cJSON *count_json(const char *name, int64_t before, int64_t after) {
    cJSON *object = cJSON_CreateObject();
    add_string(object, "name", name);
    add_integer(object, "old", before);
    add_integer(object, "new", after);
    return object;
}

static void write_counts(Sink *sink, const char *key, Counts counts) {
    json_open(sink, key, '[');
    EACH (count, counts)
        json_put(sink, NULL, count_json(count->name, count->before, count->after));
    json_close(sink);
}

static void write_sizes(Sink *sink, const Difference *difference) {
    json_open(sink, "renamed_symbols", '[');
    EACH (symbol, difference->symbols) {
        cJSON *object = cJSON_CreateObject();
        add_string(object, "old", symbol->old_name);
        add_string(object, "new", symbol->new_name);
        json_put(sink, NULL, object);
    }
    json_close(sink);
    cJSON *requirements = cJSON_CreateObject();
    add_item(requirements, "dropped", json_strings(difference->dropped_requirements));
    add_item(requirements, "added", json_strings(difference->added_requirements));
    json_put(sink, "requires", requirements);
}

static cJSON *macs_json(Arena *arena, const Difference *difference) {
    Measure macs = difference->macs;
    cJSON *object = count_json(NULL, macs.before, macs.after), *at = cJSON_CreateObject();
    Table seen = {0};
    EACH (binding, difference->macs_at) {
        const char *symbol = valid_utf8(arena, binding->symbol);
        if (table_mark(arena, &seen, symbol, strlen(symbol)))
            add_integer(at, symbol, binding->size);
    }
    add_item(object, "at", at);
    if (macs.uncounted_before || macs.uncounted_after)
        add_item(object, "uncounted_nodes",
                 count_json(NULL, (int64_t)macs.uncounted_before, (int64_t)macs.uncounted_after));
    return object;
}

static void write_targets(Sink *sink, const Difference *difference) {
    json_open(sink, "targets", '[');
    EACH (target, difference->targets) {
        cJSON *object = cJSON_CreateObject();
        add_string(object, "name", target->name);
        cJSON_AddBoolToObject(object, "loads", target->loads);
        add_string(object, "reason", target->reason);
        json_put(sink, NULL, object);
    }
    json_close(sink);
    if (difference->unjudged_targets)
        json_put(sink, "targets_unjudged", json_integer((int64_t)difference->unjudged_targets));
}

void write_difference_json(Sink *sink, Job *job) {
    const Difference *d = job->difference;
    json_open(sink, "difference", '{');
    json_put(sink, "from", json_string(d->old_path));
    json_put(sink, "changed", cJSON_CreateBool(!is_unchanged(d)));
    write_ports(sink, "inputs", &d->inputs);
    write_ports(sink, "outputs", &d->outputs);
    write_sizes(sink, d);
    json_put(sink, "ir_version", count_json(NULL, d->ir_version.before, d->ir_version.after));
    write_counts(sink, "opsets", d->opsets);
    write_counts(sink, "operators", d->operators);
    json_put(sink, "nodes", count_json(NULL, d->nodes.before, d->nodes.after));
    json_put(sink, "parameters", count_json(NULL, d->parameters.before, d->parameters.after));
    json_put(sink, "file_bytes", count_json(NULL, d->file_bytes.before, d->file_bytes.after));
    if (d->has_macs) {
        json_put(sink, "macs", macs_json(&job->arena, d));
        write_targets(sink, d);
    }
    if (d->shared_findings)
        json_put(sink, "shared_findings", json_integer((int64_t)d->shared_findings));
    json_close(sink);
}
