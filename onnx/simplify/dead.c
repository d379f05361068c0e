// Removing what no output needs.
#include "onnx/check/dead.h"
#include "onnx/simplify/simplifier.h"

const Pattern removing_dead = {"remove-dead", "removes nodes, constants and functions that no output needs"};

static void note_removal(Simplifier *sim, Bulk before) {
    sweep(sim->r);
    credit_pattern(sim, &removing_dead, before);
}

static bool remove_from(Simplifier *sim, const Graph *graph) {
    bool removed = false;
    for (size_t i = graph->nodes.count; i-- > 0;) {
        Node *node = graph->nodes.items[i];
        Bulk before = sim->r->gained;
        if (node->is_erased || !is_dead(node, NULL))
            continue;
        erase_node(sim->r, node);
        note_removal(sim, before);
        removed = true;
    }
    EACH (value, graph->initializers) {
        Bulk before = sim->r->gained;
        if ((*value)->origin != FROM_INITIALIZER || (*value)->is_erased || (*value)->uses)
            continue;
        erase_initializer(sim->r, *value);
        note_removal(sim, before);
        removed = true;
    }
    return removed;
}

static bool remove_functions(Simplifier *sim) {
    Rewriter *r = sim->r;
    const bool *called = called_functions(&sim->arena, r->model);
    FunctionList left = {0};
    EACH (function, r->model->functions) {
        Bulk before = r->gained;
        if (called[(*function)->id]) {
            PUSH(r->arena, left, *function);
            continue;
        }
        while ((*function)->body->last)
            erase_node(r, (*function)->body->last);
        note_removal(sim, before);
    }
    bool removed = left.count < r->model->functions.count;
    SET(&r->journal, r->model->functions, left);
    return removed;
}

bool remove_dead(Simplifier *sim) {
    if (is_skipped(sim, &removing_dead))
        return false;
    bool removed = false;
    EACH (graph, sim->r->model->graphs)
        removed |= remove_from(sim, *graph);
    return (sim->r->model->functions.count && remove_functions(sim)) || removed;
}
