// What a model holds and costs, worked out from a finished check and the registry alone.
#pragma once

#include "onnx/analyze/cost.h"
#include "onnx/analyze/fusion.h"
#include "onnx/analyze/memory.h"
#include "onnx/analyze/weights.h"

typedef struct {
    Weights weights;
    Tallies operators; // Of all graphs, the most frequent first.
    Names unbound;     // The symbols that have no size.
    // The rest is for a model without faults; the memory plan also needs every symbol bound.
    const Cost *cost;
    const MemoryPlan *memory;
    Fusions fusions;
} Inspection;

const Inspection *inspect_model(Analysis *analysis);
