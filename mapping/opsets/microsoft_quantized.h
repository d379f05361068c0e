// Between the real numbers and an operator's quantized operands, each of which has one scale and zero point.
#pragma once

#include "mapping/opsets/microsoft_heads.h"

// An input as floats. Its scale and zero point come right after it.
Value *dequantized_input(Builder *b, size_t index);
// The node's result, by the input `scale` and the zero point after it.
Value *quantized_result(Builder *b, Value *y, size_t scale);
// MatMulInteger of those operands, times both scales, as floats. The node's bias is added.
Value *scaled_product(Builder *b, Site *s, Values factors_and_zero_points, Value *scale, Value *other_scale);

// The lowerings of quantized operators whose rows are in another family.
Value *lower_quantized_conv(Builder *b, Site *s);
Value *lower_quantized_pool(Builder *b, Site *s);
Value *lower_quantized_global_pool(Builder *b, Site *s);
