// What `inspect` prints of cost, memory and fusion.
#include "cli/report/report.h"
#include "onnx/analyze/values.h"
#include "onnx/proto/metadata.h"

enum { LISTED = 5 };

static const char *share_text(Arena *arena, int64_t part, int64_t whole) {
    return text(arena, "%.1f%%", whole ? 100.0 * (double)part / (double)whole : 0);
}

static const char *node_text(Job *job, const Node *node) {
    Location location = node_location(&job->arena, node);
    return place_text(&job->arena, &location);
}

static void add_tallies(Grid *grid, const char *label, Tallies tallies, int64_t total, size_t most) {
    for (size_t i = 0; i < tallies.count && i < most; i++)
        ROW(grid, i ? "" : label, grouped(grid->arena, tallies.items[i].macs),
            share_text(grid->arena, tallies.items[i].macs, total), tallies.items[i].name);
}

static const char *count_text(Arena *arena, Dim count) {
    return dim_is_constant(count) ? grouped(arena, count.value) : dim_text(arena, count);
}

const char *cost_text(Arena *arena, const Cost *cost) {
    // A sum can be too large or too long to keep. Then the numbers stand alone.
    bool summed = dim_is_known(cost->known);
    const char *sum = summed ? count_text(arena, cost->known) : grouped(arena, cost->total);
    size_t missing = summed ? cost->unknown : cost->uncounted;
    if (!missing)
        return summed ? sum : text(arena, "at least %s", sum);
    bool is_zero = summed ? dim_is(cost->known, 0) : !cost->total;
    return text(arena, "%s; %s not counted", is_zero ? "not known" : text(arena, "at least %s", sum),
                counted(arena, missing, "node"));
}

const char *binding_advice(Arena *arena, Names unbound) {
    Buffer out = {.arena = arena};
    EACH (symbol, unbound)
        append(&out, " --dim %s", shell_word(arena, text(arena, "%s=N", *symbol)));
    return text(arena, "needs%s", buffer_text(&out));
}

static const char *why_uncounted(Job *job, const Node *node) {
    Dim run = job->inspection->cost->by_run[node->index];
    if (dim_is_known(run) && !dim_is(run, 0))
        return text(&job->arena, "%s%s each time that it runs a subgraph",
                    node->regions->graphs.count > 1 ? "up to " : "", count_text(&job->arena, run));
    return node->callee         ? "its function cannot be counted"
           : !node->op          ? "the operator is not in the registry"
           : !dim_is_known(run) ? "its subgraph cannot be counted"
                                : "no rule gives its cost from the sizes that are known";
}

static void print_uncounted(Sink *sink, Job *job, size_t most) {
    size_t count = 0;
    EACH (node, job->model->graph->nodes)
        if (!dim_is_known(job->inspection->cost->by_node[(*node)->index]) && count++ < most)
            line(sink, "  not counted  %s: %s", node_text(job, *node), why_uncounted(job, *node));
    if (count > most)
        line(sink, "  and %zu more (--values lists all)", count - most);
}

// Exporters do not record a module for every node.
static void add_modules(Grid *grid, const Cost *cost, size_t most) {
    int64_t outside = cost->total;
    EACH (module, cost->by_module)
        outside = outside > module->macs ? outside - module->macs : 0;
    add_tallies(grid, "by module", cost->by_module, cost->total, most);
    if (outside && cost->by_module.count)
        ROW(grid, "", grouped(grid->arena, outside), share_text(grid->arena, outside, cost->total),
            "(no module recorded)");
}

static void print_cost(Sink *sink, Job *job, size_t most) {
    const Cost *cost = job->inspection->cost;
    Grid grid = {.arena = &job->arena, .columns = 4, .right_aligned = 1 << 1 | 1 << 2};
    Tallier nodes = {&job->arena};
    EACH (node, job->model->graph->nodes)
        if (dim_is_constant(cost->by_node[(*node)->index]) && cost->by_node[(*node)->index].value > 0)
            tally(&nodes, node_text(job, *node), cost->by_node[(*node)->index].value);
    styled(sink, BOLD, "Multiply-adds");
    line(sink, "  %s", cost_text(&job->arena, cost));
    print_uncounted(sink, job, most);
    if (!dim_is_constant(cost->formula) && job->inspection->unbound.count)
        return;
    add_tallies(&grid, "by operator", cost->by_operator, cost->total, most);
    add_modules(&grid, cost, most);
    add_tallies(&grid, "by node", sorted_tallies(&nodes), cost->total, LISTED);
    print_grid(sink, 2, &grid);
}

static void add_copies(Grid *grid, Job *job, size_t most) {
    const MemoryPlan *plan = job->inspection->memory;
    for (size_t i = 0; i < plan->copies.count && i < most; i++) {
        const ForcedCopy *copy = &plan->copies.items[i];
        int64_t bytes = value_bytes(job->analysis, copy->value);
        ROW(grid, i ? "" : "copies", bytes < 0 ? "?" : size_text(grid->arena, (uint64_t)bytes),
            text(grid->arena, "%s, if the %s before it is a strided view", node_text(job, copy->node),
                 copy->value->producer->op_type));
    }
    if (plan->copies.count > most)
        ROW(grid, "", "", text(grid->arena, "and %zu more", plan->copies.count - most));
}

// Memory that a device needs outside the planned arena.
static void add_outside(Grid *grid, Job *job) {
    int64_t bytes = 0;
    bool sized = true;
    EACH (input, job->model->graph->inputs)
        if (!(*input)->tensor) {
            sized &= value_bytes(job->analysis, *input) != UNKNOWN_COUNT;
            bytes = saturated_sum(bytes, value_bytes(job->analysis, *input));
        }
    ROW(grid, "outside", sized ? size_text(grid->arena, (uint64_t)bytes) : "?", "the inputs");
    if (job->inspection->weights.bytes)
        ROW(grid, "", size_text(grid->arena, (uint64_t)job->inspection->weights.bytes), "the weights");
    if (job->model->graphs.count > 1)
        ROW(grid, "", "?", "the values within subgraphs and functions");
}

static void print_memory(Sink *sink, Job *job, size_t most) {
    Arena *arena = &job->arena;
    const MemoryPlan *plan = job->inspection->memory;
    styled(sink, BOLD, "Memory");
    line(sink, "%s%s", plan ? "" : "  ", plan ? "" : binding_advice(arena, job->inspection->unbound));
    if (!plan)
        return;
    size_t views = 0, in_place = 0;
    EACH (placement, plan->placements)
        *(placement->is_view ? &views : &in_place) += placement->reuses != NULL;
    Grid grid = {.arena = arena, .columns = 3, .right_aligned = 1 << 1};
    ROW(&grid, "arena", size_text(arena, (uint64_t)plan->arena_bytes),
        text(arena, "for %s: %zu in place, %s", counted(arena, plan->placements.count, "value"), in_place,
             counted(arena, views, "view")));
    if (plan->peak_live_bytes)
        ROW(&grid, "peak", size_text(arena, (uint64_t)plan->peak_live_bytes),
            text(arena, "at %s", node_text(job, job->model->graph->nodes.items[plan->peak_node])));
    ROW(&grid, "unshared", size_text(arena, (uint64_t)plan->unshared_bytes), "if no value reused memory");
    Names unplanned = {0};
    for (size_t i = 0; i < plan->unplanned.count && i <= most; i++)
        PUSH(arena, unplanned,
             i < most ? plan->unplanned.items[i]->name : text(arena, "%zu more", plan->unplanned.count - most));
    if (unplanned.count)
        ROW(&grid, "unplanned", "?",
            text(arena, "%s: no size is known before the model runs", joined(arena, unplanned, " and ")));
    add_outside(&grid, job);
    add_copies(&grid, job, most);
    print_grid(sink, 2, &grid);
}

static void print_fusions(Sink *sink, Job *job) {
    Arena *arena = &job->arena;
    // A tally's multiply-adds stand for bytes here.
    Tallier kinds = {arena};
    EACH (fusion, job->inspection->fusions)
        tally(&kinds, fusion->kind, fusion->saved_bytes);
    Tallies sorted = sorted_tallies(&kinds);
    Grid grid = {.arena = arena, .columns = 2};
    EACH (kind, sorted)
        ROW(&grid, text(arena, "%s x%zu", kind->name, kind->nodes),
            kind->macs ? text(arena, "saves %s of traffic", size_text(arena, (uint64_t)kind->macs)) : "");
    if (sorted.count)
        styled_line(sink, BOLD, "Fusions");
    print_grid(sink, 2, &grid);
}

void print_analysis(Sink *sink, const Options *options, Job *job) {
    if (!job->inspection->cost)
        return;
    print_cost(sink, job, options->values ? SIZE_MAX : LISTED);
    print_memory(sink, job, options->values ? SIZE_MAX - 1 : LISTED);
    print_fusions(sink, job);
}
