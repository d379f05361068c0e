// What a model holds and costs, worked out from a finished check.
#pragma once

#include "onnx/check/check.h"

// Sums stop at INT64_MAX.
typedef struct {
    int64_t elements, bytes, external_bytes;
} Weights;

// The nodes that share a name: that of their operator.
typedef struct {
    const char *name;
    size_t nodes;
} Tally;

typedef LIST(Tally) Tallies;

typedef struct {
    Weights weights;
    Tallies operators; // The most frequent first.
} Inspection;

const Inspection *inspect_model(Analysis *analysis);
// Initializers and the tensors in attributes, in all graphs.
Weights count_weights(const Model *model);
