// Copying nodes, with their subgraphs, to another place in the model.
#pragma once

#include "onnx/rewrite/rewriter.h"

// Zero all but `r` and the fields that apply, and call cloner_free at the end.
typedef struct Cloner {
    Rewriter *r;
    const char *prefix; // For the names of the copies, or NULL if they keep their names.
    // If a function's body is copied for this call: attribute references get its values, and the value_info, which
    // describes the call that the exporter saw, is left behind.
    const Node *call;
    bool inherits_metadata; // A copy that has none gets the call's.
    bool is_isolated;       // The copies cannot read the values around their originals.
    GraphList *subgraphs;   // If not NULL, it gets each new subgraph.
    size_t last_node_id;    // If not 0, cloning stops once the model has more nodes, and leaves the copy incomplete.
    const struct Cloner *outer; // For a graph that an attribute reference stands for: the cloner of the function.
    Arena scratch;
    Table copies; // Of Value **, by the original's address.
} Cloner;

// Has `copy` stand for `value`. It may be NULL, for an input that is left out. If a copied node writes `value`, it
// becomes the producer of `copy`.
void map_value(Cloner *cloner, const Value *value, Value *copy);
bool is_mapped(const Cloner *cloner, const Value *value);
// Makes the copy of a value that a graph defines, unless it is mapped.
Value *clone_value(Cloner *cloner, const Value *value);
void clone_nodes(Cloner *cloner, const Graph *graph, Position position);
void cloner_free(Cloner *cloner);
