// Tensors of float, float16 or bfloat16, in another of these types.
#pragma once

#include "onnx/ir/graph.h"
#include "onnx/precision/halves.h"

// It is lazy. `element` is float or float16.
const Tensor *retyped_tensor(Document *document, const Tensor *source, Element element);
// Reads the whole tensor, piece by piece. One that cannot be read fails the saving too, which then says why.
Magnitudes measure_tensor(Document *document, const Tensor *tensor);
void measure_number(double number, Magnitudes *so_far);
double magnitude_value(uint32_t bits);
