// Conversions that other calls end in.
#pragma once

#include "onnx/annotate/call.h"

bool is_float8(Element element);
// A float32 tensor in a float8 type, as the node's version and its `saturate` ask.
const char *py_to_float8(Call *c, const char *value, Element element);
// An input as float32.
const char *py_single(Call *c, size_t index);
