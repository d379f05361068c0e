// Running an evaluator during inference, on what the facts know.
#pragma once

#include "onnx/check/site.h"

// The elements of a static shape, or 0 if there are more than can be carried.
size_t carried_count(Shape shape);
// Gives small outputs their contents, as far as the operator's evaluator can tell them.
void fold_carried(Site *s);
