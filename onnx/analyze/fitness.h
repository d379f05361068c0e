// Holding a model to targets, with each call of a local function judged on its own.
#pragma once

#include "onnx/target/check.h"

// What the targets need of the model's sizes joins the analysis's requirements.
void check_targets(Targets targets, Analysis *analysis, Occasion occasion, Findings *findings);
// Whether a target has an error that shows only once it is known what a function is called with.
bool has_fault_in_calls(Targets targets, Analysis *analysis);
