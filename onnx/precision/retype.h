// Carrying out a plan.
#pragma once

#include "onnx/precision/plan.h"
#include "onnx/rewrite/rewriter.h"

// Far below any score, and far enough above float16's lowest number that their sum is finite.
#define MASK_FLOOR (-32768.0)

// Of the facts, only the types stay true.
void carry_out(Rewriter *r, Plan *plan);
