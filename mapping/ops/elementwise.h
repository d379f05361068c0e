// The traits that the rows of elementwise operators share.
#pragma once

#include "onnx/registry/operator.h"

#define UNARY (PURE | ELEMENTWISE | SAME_SHAPE)
#define BINARY (PURE | ELEMENTWISE | BROADCASTS)
// Before opset 7.
#define OLD_BINARY (PURE | ELEMENTWISE | BROADCASTS_BY_ATTRIBUTE)
#define IN_PLACE .can = RUN_IN_PLACE
