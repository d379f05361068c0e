// Cost, memory and fusion in the JSON report.
#include "cli/report/report.h"

static void write_tallies(Sink *sink, const char *key, Tallies tallies) {
    json_open(sink, key, '[');
    EACH (each, tallies) {
        cJSON *object = cJSON_CreateObject();
        add_string(object, "name", each->name);
        add_integer(object, "count", (int64_t)each->nodes);
        add_integer(object, "macs", each->macs);
        json_put(sink, NULL, object);
    }
    json_close(sink);
}

static void write_cost(Sink *sink, Job *job) {
    const Cost *cost = job->inspection->cost;
    json_open(sink, "cost", '{');
    json_put(sink, "macs", json_integer(cost->total));
    json_put(sink, "uncounted_nodes", json_integer((int64_t)cost->uncounted));
    if (dim_is_known(cost->formula) && !dim_is_constant(cost->formula))
        json_put(sink, "formula", json_string(dim_text(&job->arena, cost->formula)));
    write_tallies(sink, "by_operator", cost->by_operator);
    write_tallies(sink, "by_module", cost->by_module);
    json_close(sink);
}

static void write_memory(Sink *sink, const MemoryPlan *plan) {
    json_open(sink, "memory", '{');
    json_put(sink, "arena_bytes", json_integer(plan->arena_bytes));
    json_put(sink, "peak_live_bytes", json_integer(plan->peak_live_bytes));
    json_put(sink, "peak_node_index", json_integer((int64_t)plan->peak_node));
    json_put(sink, "unshared_bytes", json_integer(plan->unshared_bytes));
    json_open(sink, "buffers", '[');
    EACH (placement, plan->placements) {
        cJSON *object = cJSON_CreateObject();
        add_string(object, "value", placement->value->name);
        add_integer(object, "offset", placement->offset);
        add_integer(object, "bytes", placement->bytes);
        add_string(object, "reuses", placement->reuses ? placement->reuses->name : NULL);
        json_put(sink, NULL, object);
    }
    json_close(sink);
    json_open(sink, "unplanned", '[');
    EACH (value, plan->unplanned)
        json_put(sink, NULL, json_string((*value)->name));
    json_close(sink);
    json_open(sink, "forced_copies", '[');
    EACH (copy, plan->copies) {
        cJSON *object = cJSON_CreateObject();
        add_integer(object, "node_index", copy->node->index);
        add_string(object, "value", copy->value->name);
        json_put(sink, NULL, object);
    }
    json_close(sink);
    json_close(sink);
}

static void write_fusions(Sink *sink, Fusions fusions) {
    json_open(sink, "fusions", '[');
    EACH (fusion, fusions) {
        cJSON *object = cJSON_CreateObject(), *nodes = cJSON_CreateArray();
        add_string(object, "kind", fusion->kind);
        EACH (node, fusion->nodes)
            cJSON_AddItemToArray(nodes, json_integer((*node)->index));
        add_item(object, "nodes", nodes);
        if (fusion->saved_bytes != UNKNOWN_COUNT)
            add_integer(object, "saved_bytes", fusion->saved_bytes);
        json_put(sink, NULL, object);
    }
    json_close(sink);
}

void write_analysis_json(Sink *sink, Job *job) {
    const Inspection *inspection = job->inspection;
    json_put(sink, "unbound", json_strings(inspection->unbound));
    if (inspection->cost) {
        write_cost(sink, job);
        write_fusions(sink, inspection->fusions);
    }
    if (inspection->memory)
        write_memory(sink, inspection->memory);
}
