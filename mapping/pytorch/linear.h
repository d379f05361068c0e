// The calls that fused and quantized products build on.
#pragma once

#include "onnx/annotate/call.h"

// The int32 product of two inputs, each less its zero point if the node has that.
const char *py_integer_product(Call *c, size_t left, size_t left_zero, size_t right, size_t right_zero);
// The same for a module, of two expressions.
const char *py_integer_matmul(Call *c, const char *left, size_t left_zero, const char *right, size_t right_zero);
extern const Definition integer_matmul_definition;
// A value times the node's alpha.
const char *py_times_alpha(Call *c, const char *value);

const char *write_gemm(Call *c, Site *s);
