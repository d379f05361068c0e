// The part of a model around some places. A step leads from a node to a producer or a reader of its values.
#pragma once

#include "onnx/analyze/places.h"
#include "onnx/analyze/readers.h"

// Which way the shortest path from the places runs. One that turns leads to a node beside them.
typedef enum { SIDE_HERE, SIDE_BEFORE, SIDE_AFTER, SIDE_BESIDE } Side;

typedef struct {
    const Node *node;
    size_t steps;
    Side side;
} Neighbour;

typedef struct {
    Places places;
    size_t most_steps;
    LIST(Neighbour *) nearest_first; // With the places' own nodes, at 0 steps.
    Neighbour *by_node;              // By id. Its `node` is NULL for one that is too far.
    const Readers *readers;          // By value id.
} Focus;

// A node that only gives a weight is no neighbour: it is shown with its readers, as an initializer is.
const Focus *focus_on(const Model *model, Places places, size_t most_steps);
// By node id: whether it is among the first `count` of `nearest_first`.
const bool *nearest_nodes(const Model *model, const Focus *focus, size_t count);

// NULL if the node is too far.
static inline const Neighbour *as_neighbour(const Focus *focus, const Node *node) {
    return focus->by_node[node->id].node ? &focus->by_node[node->id] : NULL;
}
