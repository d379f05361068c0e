// All that is built in about operators.
#pragma once

#include "onnx/convert/convert.h"

extern const Primitives builtin_primitives;

Registry builtin_registry(void);
