// What the memory plan and fusion need to know of a value.
#pragma once

#include "onnx/analyze/count.h"
#include "onnx/check/check.h"

// UNKNOWN_COUNT unless it is a tensor of numbers with a fixed size.
int64_t value_bytes(const Analysis *analysis, const Value *value);
// By value id: whether it depends on an input that has no initializer. Depending only on its shape counts if
// `through_shapes`.
bool *values_from_inputs(const Analysis *analysis, bool through_shapes);
