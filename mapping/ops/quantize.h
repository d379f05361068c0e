// The shapes of scales and zero points, which all quantized operators share.
#pragma once

#include "onnx/check/infer.h"

// One value for a whole tensor. Producers write it as a scalar or as a list of one.
void expect_per_tensor(Site *s, size_t index);
// That, or a list with one value for each of `count` things that `what` names, such as "columns".
void expect_one_or_each(Site *s, size_t index, Dim count, const char *what);
// A zero point has the shape of its scale.
void expect_zero_point(Site *s, size_t index, size_t scale);

void infer_quantize(Site *s);
void infer_dequantize(Site *s);
