// The calls that the forms of attention share.
#pragma once

#include "onnx/annotate/call.h"

// The tensor `x`, with its first `width` features (NULL for all) turned in pairs by the tensors `cos` and `sin`.
const char *py_rotated(Call *c, const char *width);
