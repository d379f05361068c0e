// How much data a model stores.
#pragma once

#include "onnx/ir/graph.h"

// Sums stop at INT64_MAX.
typedef struct {
    int64_t elements, bytes, external_bytes;
} Weights;

// Initializers and the tensors in attributes, in all graphs.
Weights count_weights(const Model *model);
