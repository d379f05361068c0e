// All that is built in about operators.
#pragma once

#include "onnx/registry/registry.h"

Registry builtin_registry(void);
