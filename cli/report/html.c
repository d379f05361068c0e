// One page that works offline. It carries its data as JSON, which page.js shows as text and never as markup.
#include "cli/report/report.h"

#include "cli/report/operands.h"
#include "onnx/annotate/call.h"
#include "onnx/proto/metadata.h"

// The files in page/, which end where the data starts.
static const char page[] = {
#include "page.inc"
    0};

static cJSON *row_of(cJSON *const *cells, size_t count) {
    cJSON *array = cJSON_CreateArray();
    for (size_t i = 0; i < count; i++)
        cJSON_AddItemToArray(array, cells[i]);
    return array;
}

#define PUT_ROW(sink, ...)                                                                                             \
    json_put(sink, NULL, row_of((cJSON *const[]){__VA_ARGS__}, COUNT(((cJSON *const[]){__VA_ARGS__}))))

static void put_fact(Sink *sink, const char *label, const char *fact) {
    PUT_ROW(sink, json_string(label), json_string(fact));
}

static void write_summary(Sink *sink, Job *job) {
    Arena *arena = &job->arena;
    const Inspection *inspection = job->inspection;
    const MemoryPlan *plan = inspection->memory;
    put_fact(sink, "Opsets", versions_text(arena, job->opsets, job->ir_version));
    put_fact(sink, "Nodes", grouped(arena, job->model->node_count));
    put_fact(sink, "Parameters",
             text(arena, "%s in %s", grouped(arena, inspection->weights.elements),
                  size_text(arena, (uint64_t)inspection->weights.bytes)));
    if (inspection->cost)
        put_fact(sink, "Multiply-adds", cost_text(arena, inspection->cost));
    if (inspection->cost && !plan && !inspection->focus)
        put_fact(sink, "Memory", binding_advice(arena, inspection->unbound));
    if (plan)
        put_fact(sink, "Memory",
                 text(arena, "an arena of %s; %s without reuse%s", size_text(arena, (uint64_t)plan->arena_bytes),
                      size_text(arena, (uint64_t)plan->unshared_bytes),
                      plan->unplanned.count
                          ? text(arena, "; %s unplanned", counted(arena, plan->unplanned.count, "value"))
                          : ""));
    EACH (input, job->model->graph->inputs)
        if (!(*input)->tensor)
            put_fact(sink, "Input",
                     text(arena, "%s: %s", (*input)->name, type_text(arena, &fact_of(job->analysis, *input)->type)));
    EACH (output, job->model->graph->outputs)
        put_fact(sink, "Output",
                 text(arena, "%s: %s", (*output)->name, type_text(arena, &fact_of(job->analysis, *output)->type)));
    EACH (requirement, job->analysis->requirements)
        put_fact(sink, "Requires", condition_text(arena, &requirement->condition));
}

// Each is its role, its name, and what a weight holds.
static cJSON *inputs_json(Arena *arena, const Analysis *analysis, const Node *node) {
    cJSON *array = cJSON_CreateArray();
    for (size_t i = 0; i < dependency_count(node); i++) {
        const Value *value = dependency_at(node, i);
        if (!value)
            continue;
        const char *weight = weight_text(arena, analysis, value);
        cJSON *const cells[] = {
            json_string(input_role(arena, node, i)), json_string(value->name),
            json_string(weight ? text(arena, "%s %s", value_type_text(arena, analysis, value), weight) : NULL)};
        cJSON_AddItemToArray(array, row_of(cells, COUNT(cells)));
    }
    return array;
}

static void write_node(Sink *sink, Job *job, const Node *node, const char *fusion) {
    Arena scratch = {0};
    const Focus *focus = job->inspection->focus;
    bool is_nested = node->graph != job->model->graph;
    const Cost *cost = is_nested ? NULL : job->inspection->cost;
    Site site = site_of(job->analysis, node);
    Call call = shown_call(&scratch, &site);
    Names names = {0}, types = {0};
    EACH (output, node->outputs)
        if (*output) {
            PUSH(&scratch, names, (*output)->name);
            PUSH(&scratch, types, value_type_text(&scratch, job->analysis, *output));
        }
    Dim macs = cost ? cost->by_node[node->index] : UNKNOWN_DIM;
    PUT_ROW(sink, is_nested ? json_string(node_address(&scratch, node)) : json_integer(node->index),
            json_string(node->op_type), json_string(node->name), json_string(node_module(&scratch, node)),
            json_string(joined(&scratch, types, ", ")),
            dim_is_constant(macs) ? json_integer(macs.value) : json_string(cost ? dim_text(&scratch, macs) : NULL),
            json_string(fusion), json_string(call.equivalent),
            json_string(call.expression ? call.expression : call.note), inputs_json(&scratch, job->analysis, node),
            json_string(joined(&scratch, names, ", ")), cJSON_CreateBool(focus && !as_neighbour(focus, node)->steps));
    arena_free(&scratch);
}

static void write_nodes(Sink *sink, Job *job) {
    const Focus *focus = job->inspection->focus;
    const char **fusions = NEW_ARRAY(&job->arena, const char *, job->model->node_count);
    EACH (fusion, job->inspection->fusions) {
        const Node *first = fusion->nodes.items[0];
        const char *member = text(&job->arena, "with #%u", first->index);
        EACH (node, fusion->nodes)
            fusions[(*node)->id] = *node == first ? fusion->kind : member;
    }
    json_open(sink, "nodes", '[');
    EACH (graph, job->model->graphs)
        EACH (node, (*graph)->nodes)
            if (focus ? as_neighbour(focus, *node) != NULL : *graph == job->model->graph)
                write_node(sink, job, *node, fusions[(*node)->id]);
    json_close(sink);
}

static void write_memory(Sink *sink, const MemoryPlan *plan, size_t steps) {
    json_put(sink, "arena", json_integer(plan->arena_bytes));
    json_put(sink, "peak", json_integer((int64_t)plan->peak_node));
    cJSON *live = cJSON_CreateArray();
    for (size_t step = 0; step < steps; step++)
        cJSON_AddItemToArray(live, json_integer(plan->live_bytes[step]));
    json_put(sink, "live", live);
    json_open(sink, "buffers", '[');
    EACH (it, plan->placements)
        PUT_ROW(sink, json_string(it->value->name), json_integer((int64_t)it->born), json_integer((int64_t)it->dies),
                json_integer(it->offset), json_integer(it->bytes),
                json_string(!it->reuses   ? "own"
                            : it->is_view ? "view"
                                          : "in place"));
    json_close(sink);
}

static void write_job(Sink *sink, const Report *report, Job *job) {
    Arena *arena = &job->arena;
    put(sink, page);
    sink->escapes_markup = true;
    json_open(sink, NULL, '{');
    json_put(sink, "path", json_string(job->path));
    json_put(sink, "ok", cJSON_CreateBool(job_is_ok(job)));
    json_put(sink, "totals", json_string(totals_text(arena, job->findings.totals)));
    json_open(sink, "findings", '[');
    EACH (it, job->findings.list)
        PUT_ROW(sink, json_string(severity_name(finding_severity(it))), json_string(rules[it->rule].name),
                json_string(message_text(arena, it)), json_string(place_text(arena, &it->location)),
                json_string(origin_text(arena, &it->location)), json_string(help_text(arena, it)));
    json_close(sink);
    if (job->inspection) {
        json_open(sink, "summary", '[');
        write_summary(sink, job);
        json_close(sink);
        if (job->inspection->focus)
            json_put(
                sink, "heading",
                json_string(text(arena, "Nodes within %s of '%s'",
                                 counted(arena, job->inspection->focus->most_steps, "step"), report->options->node)));
        write_nodes(sink, job);
        if (job->inspection->memory)
            write_memory(sink, job->inspection->memory, job->model->graph->nodes.count);
    }
    json_close(sink);
    put(sink, "</script>\n</html>\n");
    print_failures(report, job);
}

const Writer html_writer = {"html", NULL, write_job, NULL};
