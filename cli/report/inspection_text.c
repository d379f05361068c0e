// What `inspect` prints for people.
#include "cli/report/report.h"

#include "cli/report/focus_text.h"
#include "cli/report/operands.h"
#include "cli/report/section.h"
#include "onnx/proto/metadata.h"

// Without --values, a list stops here.
enum { LISTED = 24 };
enum { OPERATORS_WIDTH = 100 };

static bool is_cut_off(Grid *grid, const Options *options, size_t left) {
    bool full = !options->values && grid->cells.count == LISTED * grid->columns;
    if (full)
        ROW(grid, text(grid->arena, "and %zu more", left), "(--values lists all)");
    return full;
}

static void print_overview(Sink *sink, Job *job) {
    Arena *arena = &job->arena;
    const Model *model = job->model;
    const Weights *weights = &job->inspection->weights;
    Grid grid = {.arena = arena, .columns = 2};
    if (*model->producer)
        ROW(&grid, "producer",
            text(arena, "%s%s%s", model->producer, *model->producer_version ? " " : "", model->producer_version));
    ROW(&grid, "opsets", versions_text(arena, model->opsets, model->ir_version));
    ROW(&grid, "nodes",
        text(arena, "%u%s", model->node_count,
             model->functions.count ? text(arena, ", with %s", counted(arena, model->functions.count, "local function"))
                                    : ""));
    ROW(&grid, "parameters",
        text(arena, "%s in %s", grouped(arena, weights->elements), size_text(arena, (uint64_t)weights->bytes)));
    ROW(&grid, "file",
        text(arena, "%s%s", size_text(arena, job->document.file.length),
             weights->external_bytes
                 ? text(arena, ", and %s of external data", size_text(arena, (uint64_t)weights->external_bytes))
                 : ""));
    print_section(sink, job->path, &grid);
}

static void print_interface(Sink *sink, const Options *options, Job *job, const char *title, ValueList values) {
    Grid grid = {.arena = &job->arena, .columns = 2};
    ValueList fed = {0};
    EACH (value, values)
        if ((*value)->origin != FROM_INPUT || !(*value)->tensor)
            PUSH(&job->arena, fed, *value);
    for (size_t i = 0; i < fed.count && !is_cut_off(&grid, options, fed.count - i); i++)
        ROW(&grid, fed.items[i]->name, type_text(&job->arena, &fact_of(job->analysis, fed.items[i])->type));
    print_section(sink, title, &grid);
}

static void print_requirements(Sink *sink, const Options *options, Job *job) {
    Grid grid = {.arena = &job->arena, .columns = 2};
    size_t count = job->analysis->requirements.count;
    for (size_t i = 0; i < count && !is_cut_off(&grid, options, count - i); i++) {
        const Requirement *requirement = &job->analysis->requirements.items[i];
        Location location = node_location(&job->arena, requirement->node);
        ROW(&grid, condition_text(&job->arena, &requirement->condition),
            text(&job->arena, "for %s", place_text(&job->arena, &location)));
    }
    print_section(sink, "Requires", &grid);
}

static void print_operators(Sink *sink, Job *job) {
    styled_line(sink, BOLD, "Operators");
    Tallies operators = job->inspection->operators;
    Buffer counts = {.arena = &job->arena};
    for (size_t i = 0; i < operators.count; i++) {
        const char *item = text(&job->arena, " %s x%zu%s", operators.items[i].name, operators.items[i].nodes,
                                i + 1 < operators.count ? "," : "");
        if (counts.length && counts.length + strlen(item) >= OPERATORS_WIDTH) {
            line(sink, " %s", counts.data);
            counts = (Buffer){.arena = &job->arena};
        }
        append_string(&counts, item);
    }
    if (counts.length)
        line(sink, " %s", counts.data);
}

static void add_node_outputs(Grid *grid, Job *job, const Node *node) {
    Arena *arena = grid->arena;
    Site site = site_of(job->analysis, node);
    Call call = shown_call(arena, &site);
    const char *index = text(arena, "%u", node->index);
    bool first = true;
    EACH (output, node->outputs) {
        if (*output)
            ROW(grid, first ? index : "", first ? node->op_type : "", (*output)->name,
                value_type_text(arena, job->analysis, *output),
                !first            ? ""
                : call.expression ? call.expression
                                  : call.equivalent);
        first &= !*output;
    }
    if (first)
        ROW(grid, index, node->op_type);
}

// They are called x0, x1 and so on, as in the PyTorch call.
static void add_node_inputs(Grid *grid, Job *job, const Node *node) {
    Arena *arena = grid->arena;
    for (size_t i = 0; i < dependency_count(node); i++) {
        const Value *value = dependency_at(node, i);
        if (value)
            ROW(grid, "", i < node->inputs.count ? text(arena, "  x%zu", i) : "  captured", value->name,
                value_type_text(arena, job->analysis, value),
                value->origin == FROM_NOWHERE ? "undefined" : weight_text(arena, job->analysis, value));
    }
}

static void print_nodes(Sink *sink, Job *job, const Graph *graph) {
    Arena scratch = {0};
    Grid grid = {.arena = &scratch, .columns = 5, .right_aligned = 1};
    EACH (node, graph->nodes) {
        add_node_outputs(&grid, job, *node);
        add_node_inputs(&grid, job, *node);
    }
    print_section(
        sink, graph == job->model->graph ? "Nodes" : text(&scratch, "Nodes of %s", graph_path(&scratch, graph)), &grid);
    arena_free(&scratch);
}

void print_inspection(Sink *sink, const Options *options, Job *job) {
    if (job->inspection->focus) {
        print_focus(sink, options, job);
        return;
    }
    print_overview(sink, job);
    print_interface(sink, options, job, "Inputs", job->model->graph->inputs);
    print_interface(sink, options, job, "Outputs", job->model->graph->outputs);
    print_requirements(sink, options, job);
    print_operators(sink, job);
    print_analysis(sink, options, job);
    if (options->values)
        EACH (graph, job->model->graphs)
            print_nodes(sink, job, *graph);
    put(sink, "\n");
}
