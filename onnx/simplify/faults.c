// A subgraph that may never run can hold a node that cannot. Runtimes load such a model only while their own inference
// misses the fault, so what feeds that node must stay as opaque as it is.
#include "onnx/simplify/simplifier.h"

static void add_values(Arena *arena, ValueList *open, Values values) {
    EACH (value, values)
        if (*value)
            PUSH(arena, *open, *value);
}

static void add_outputs(Arena *arena, ValueList *open, const Graph *graph) {
    add_values(arena, open, (Values){graph->outputs.items, graph->outputs.count});
}

bool *feeders_of_faults(Arena *arena, const Analysis *analysis) {
    const Model *model = analysis->model;
    bool *feeds = NEW_ARRAY(arena, bool, analysis->checked_nodes);
    ValueList open = {0};
    EACH (graph, model->graphs)
        EACH (node, (*graph)->nodes)
            if (analysis->flaws[(*node)->id] && (*graph)->owner)
                add_values(arena, &open, (*node)->inputs);
    while (open.count) {
        const Value *value = open.items[--open.count];
        const Node *node = value->origin == FROM_INPUT ? value->graph->owner : value->producer;
        if (!node || feeds[node->id])
            continue;
        feeds[node->id] = true;
        add_values(arena, &open, node->inputs);
        if (node->callee)
            add_outputs(arena, &open, node->callee->body);
        if (node->regions)
            EACH (region, node->regions->graphs)
                add_outputs(arena, &open, *region);
    }
    return feeds;
}
