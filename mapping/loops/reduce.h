// The loop nest of a reduction, for global pools and ONNX Runtime's reductions.
#pragma once

#include "onnx/analyze/loops.h"

// `reduced` has a bit for each axis.
void reduce_over(LoopNest *nest, Site *s, uint64_t reduced);
uint64_t axis_bit(LoopNest *nest, Site *s, int64_t axis);
void loops_of_reduce(LoopNest *nest, Site *s);
