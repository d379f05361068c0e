// Finding nodes and values by a name that a user gives.
#pragma once

#include "onnx/ir/graph.h"

// A node, a node with one of its outputs, or a value that no node writes.
typedef struct {
    const Node *node;
    const Value *value;
} Place;

typedef LIST(Place) Places;

// The nodes and values of that name in all graphs, each node once. If there are none, the name may be an address.
Places places_named(Arena *arena, const Model *model, const char *name);
// A few names that the user may have meant, the likeliest first.
Names similar_names(Arena *arena, const Model *model, const char *name);
// "#3" in the main graph, "If#2.then_branch#0" in another.
const char *node_address(Arena *arena, const Node *node);
