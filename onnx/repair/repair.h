// Repairing what has one safe repair. No repair changes what a model computes.
#pragma once

#include "onnx/repair/summary.h"
#include "onnx/rewrite/rewriter.h"

typedef struct {
    const bool *ignored; // By rule, or NULL. Such a rule is not repaired, unless it is an error.
    bool keeps_unused;   // A cut is to come, and may need what the present outputs do not.
} RepairOptions;

// Repairs a checked model as far as it can, and adds what it did to `done`, in the document's arena. Errors may be
// left. The rewriter is settled afterwards, and its analysis out of date.
void repair_model(Rewriter *r, RepairOptions options, Repairs *done);
// Whether a rule's repair mends every finding of it in a sound model, so that no trial is needed to tell.
bool repair_is_sure(RuleId rule);
