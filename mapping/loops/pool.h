// The loop nests of pools, for ONNX Runtime's forms of them.
#pragma once

#include "onnx/analyze/loops.h"

void loops_of_pool(LoopNest *nest, Site *s);
void loops_of_global_pool(LoopNest *nest, Site *s);
