// Writing what is known of nodes and values into the stored model.
#pragma once

#include "onnx/check/site.h"

// The nodes of one operator that have no call, for one reason.
typedef struct {
    const char *op_type, *note;
    LIST(const Node *) nodes;
} Gap;

typedef struct {
    size_t nodes, named, called;
    LIST(Gap) gaps;
} Coverage;

// Replaces the pytorch.* metadata of every node.
const Coverage *annotate_model(Analysis *analysis);
// Declares each value's inferred type, in the main graph and its subgraphs. What inference does not know is kept.
void store_inferred_types(Analysis *analysis);
