// Who reads each value, for a model that no rewriter has opened.
#pragma once

#include "onnx/ir/graph.h"

// A node that depends on the value, or else a graph that has it as an output.
typedef struct {
    const Node *node;
    const Graph *graph;
    size_t position; // Among the node's dependencies, or the graph's outputs.
} Reader;

typedef LIST(Reader) Readers;

// By value id. Graphs come first, then nodes in the model's order.
const Readers *list_readers(Arena *arena, const Model *model);

// The node only holds a subgraph that reads the value. The reader within is listed too.
static inline bool is_capture(const Reader *reader) {
    return reader->node && reader->position >= reader->node->inputs.count;
}
