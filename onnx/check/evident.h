// How a model looks to a runtime whose inference is plainer than ours: it believes what is declared, and follows no
// sizes through the elements of tensors.
#pragma once

#include "onnx/check/check.h"

// Whether such a runtime knows the value's shape as it loads the model. False if it may not.
bool has_evident_shape(const Analysis *analysis, const Value *value);

// Whether a node's result is larger than the names of its declared sizes say, and comes after a value that has those
// sizes and is no longer needed. A runtime that shares buffers by declared shapes then gives it too small a one.
bool outgrows_freed_value(const Analysis *analysis, const Value *value);
