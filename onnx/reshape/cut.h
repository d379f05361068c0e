// Cutting a model at values of its main graph.
#pragma once

#include "onnx/reshape/request.h"
#include "onnx/rewrite/rewriter.h"

// The model may be at fault. Its analysis must be current, and is not afterwards.
// If it cannot be cut, this changes nothing, adds errors to `findings` and gives false.
bool cut_model(Rewriter *r, Cut cut, Findings *findings);
