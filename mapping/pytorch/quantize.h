// The calls that all quantized operators share.
#pragma once

#include "onnx/annotate/call.h"

// For modules. The type of the zero point is that of what `quantize` gives.
extern const Definition spread_definition, quantize_definition, dequantize_definition, dynamic_quantize_definition;

// A float32 tensor rounded, shifted by a zero point unless that is NULL, and saturated to the type.
const char *py_quantized(Call *c, const char *value, const char *zero_point, Element element);
// Quantizes a float32 tensor over its own range. `results` may use the uint8 tensor y, and its `scale` and `zero`.
const char *py_dynamic_quantized(Call *c, const char *value, const char *results);

// For a Mul.
Value *fuse_dynamic_product(Builder *b, Site *s);

const char *write_quantize(Call *c, Site *s);
const char *write_dequantize(Call *c, Site *s);
