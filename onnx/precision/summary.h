// What a change of precision did, for the report. It lives in the document's arena.
#pragma once

#include "onnx/base/finding.h"
#include "onnx/precision/plan.h"

typedef struct {
    size_t count;
    LIST(Location) locations; // The first MAX_LISTED_NODES, as the pass found them.
} KeptNodes;

typedef struct PrecisionSummary {
    Element goal;
    size_t converted; // Nodes, other than constants and Casts.
    size_t casts_before, casts_after;
    int64_t bytes_before, bytes_after; // Of the stored tensors that change type.
    size_t floored_masks;              // Operands that are raised to MASK_FLOOR.
    Names retyped_defaults;            // Inputs that change type as weights.
    Names strained;                    // Inputs and outputs that change type, though they may not fit.
    KeptNodes kept[REASON_COUNT];
} PrecisionSummary;

// Of a plan that is not carried out yet. It leaves the counts of Casts to the caller.
PrecisionSummary *summarize_plan(const Plan *plan);
