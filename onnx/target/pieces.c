#include "onnx/target/pieces.h"

// Nodes run in stages that take turns: even ones on the CPU, and odd ones, the pieces, on the provider.
typedef struct {
    const bool *is_left, *is_folded;
    size_t *stages; // By a node's id: the one in which it ends.
    // By a function's id, and by whether its call begins in a piece: how many stages it takes. Zero until known.
    size_t (*spans)[2];
} Schedule;

static size_t later(size_t a, size_t b) {
    return a > b ? a : b;
}

static size_t last_stage(Schedule *schedule, const Graph *graph, size_t first, int depth);

// The runtime inlines the call. All its outputs are taken to wait for all its inputs.
static size_t end_of_call(Schedule *schedule, const Function *callee, size_t ready, int depth) {
    size_t *span = &schedule->spans[callee->id][ready % 2];
    if (!*span && depth < MAX_CALL_DEPTH) {
        *span = 1; // For a function that calls itself.
        *span += last_stage(schedule, callee->body, ready, depth + 1) - ready;
    }
    return *span ? ready + *span - 1 : ready;
}

static size_t end_of_node(Schedule *schedule, const Node *node, size_t ready, int depth) {
    if (node->callee)
        return end_of_call(schedule, node->callee, ready, depth);
    size_t own = ready + (ready % 2 == schedule->is_left[node->id]), last = own;
    if (node->regions)
        EACH (region, node->regions->graphs)
            last = later(last, last_stage(schedule, *region, own, depth));
    return last;
}

static size_t last_stage(Schedule *schedule, const Graph *graph, size_t first, int depth) {
    size_t last = first;
    EACH (each, graph->nodes) {
        const Node *node = *each;
        if (schedule->is_folded[node->id])
            continue;
        size_t ready = first;
        for (size_t i = 0; i < dependency_count(node); i++) {
            const Value *input = dependency_at(node, i);
            if (input && input->producer && input->producer->graph == graph)
                ready = later(ready, schedule->stages[input->producer->id]);
        }
        // Calls that double at each level could overflow the count.
        size_t end = end_of_node(schedule, node, ready, depth);
        schedule->stages[node->id] = end < SIZE_MAX / 4 ? end : SIZE_MAX / 4;
        last = later(last, schedule->stages[node->id]);
    }
    return last;
}

size_t count_pieces(const Analysis *analysis, const bool *is_left, const bool *is_folded) {
    const Model *model = analysis->model;
    Schedule schedule = {is_left, is_folded, NEW_ARRAY(analysis->arena, size_t, model->node_count),
                         (size_t(*)[2])NEW_ARRAY(analysis->arena, size_t, 2 * model->functions.count)};
    return (last_stage(&schedule, model->graph, 0, 0) + 1) / 2;
}
