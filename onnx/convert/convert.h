// Rewriting a model for other opsets, so that it computes the same or is refused.
#pragma once

#include "onnx/repair/summary.h"
#include "onnx/reshape/request.h"
#include "onnx/simplify/summary.h"
#include "onnx/target/target.h"

typedef struct {
    Opsets opsets;   // Other domains stay as they are.
    Targets targets; // They choose the opsets that are not given, and the output must run on them.
    int ir_version;  // 0 for the lowest that does, or for no change if no opset is given.
    bool standard;   // No operator of ONNX Runtime's own may stay.
    bool inline_functions, refresh_shapes, strip_metadata, drop_unused_imports;
    bool simplify;
    Names skipped;     // The patterns that simplifying leaves out.
    Element precision; // The type to compute floats in, or unknown for no change.
    bool converts_io;
    Names kept_precision; // Nodes and operators that keep their types.
    bool fix;
    Cut cut;
    InputShapes shapes;
} Goal;

// What was done to some nodes of one operator, or to the model if that is NULL.
typedef struct {
    const char *op_type, *action;
    size_t count;
} Change;

typedef struct PrecisionSummary PrecisionSummary;

// It lives in the document's arena.
typedef struct {
    Opsets opsets; // Of the output.
    int ir_version;
    Repairs repairs;
    LIST(Change) changes;
    Simplified *simplified;            // Or NULL.
    const PrecisionSummary *precision; // NULL if that was not to change.
    Opset nearest_opset; // After a refusal, the nearest to the goal that the model can reach; else zeroed.
} Conversion;

// Whether the goal may take errors away, so that the model need not have passed its check.
static inline bool mends_faults(const Goal *goal) {
    return goal->fix || is_cut(goal->cut);
}

// Changes the document of a checked model, with that check's sizes fixed. Whatever prevents it is an error in
// `findings`, and the document must then not be saved.
// The model's arena is emptied at the end, so the analysis is replaced by one of the output.
const Conversion *convert_model(Analysis **analysis, const Goal *goal, Findings *findings);
