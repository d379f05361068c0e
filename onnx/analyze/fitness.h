// Holding a model to targets, with each call of a local function judged on its own.
#pragma once

#include "onnx/rewrite/calls.h"
#include "onnx/target/check.h"

// The model as check_targets reads it, for a caller that keeps the findings of each target apart.
SpecializedView open_view_of_calls(Analysis *analysis);
// What the targets need of the model's sizes joins the analysis's requirements.
void check_targets(Targets targets, Analysis *analysis, Occasion occasion, Findings *findings);
// Whether a target has an error that shows only once it is known what a function is called with.
bool has_fault_in_calls(Targets targets, Analysis *analysis);
