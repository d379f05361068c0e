// What a model holds and costs, worked out from a finished check and the registry alone.
#pragma once

#include "onnx/analyze/cost.h"
#include "onnx/analyze/focus.h"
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
    const Focus *focus; // If set, only this part is to be shown, and there is no memory plan.
} Inspection;

const Inspection *inspect_model(Analysis *analysis);
const Inspection *inspect_focus(Analysis *analysis, const Focus *focus);
