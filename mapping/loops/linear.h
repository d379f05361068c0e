// The loop nests of matrix products, for ONNX Runtime's forms of them.
#pragma once

#include "onnx/analyze/loops.h"

void access_bias(LoopNest *nest, Site *s, const LoopSet *result, int rank);
void loops_of_product(LoopNest *nest, Site *s);
// The first factor's scale and zero point stand between the two.
void loops_of_quantized_product(LoopNest *nest, Site *s);
