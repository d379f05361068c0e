// How much data a model stores.
#pragma once

#include "onnx/check/check.h"

// Sums stop at INT64_MAX.
typedef struct {
    int64_t elements, bytes, external_bytes;
} Weights;

// Initializers and the tensors in attributes, in all graphs.
Weights count_weights(const Model *model);
// Whether the node only holds a constant.
bool gives_weights(const Node *node);
// An initializer, or the result of such a node.
bool is_weight(const Value *value);
// Of a sparse initializer, only its values count. UNKNOWN_COUNT for strings, and for a tensor that has no size.
int64_t weight_bytes(const Analysis *analysis, const Value *value);
