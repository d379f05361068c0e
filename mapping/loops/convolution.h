// The loop nests of convolutions, for ONNX Runtime's forms of them.
#pragma once

#include "onnx/analyze/loops.h"

void loops_of_conv(LoopNest *nest, Site *s);
// The input's scale and zero point stand before the weights.
void loops_of_quantized_conv(LoopNest *nest, Site *s);
Dim macs_of_causal_conv(Site *s);
