// Weights of 8 bits or fewer, in a wider type. A large one is never held: it is widened as it is written.
#pragma once

#include "onnx/base/output.h"
#include "onnx/ir/tensor.h"

// Whether every number of the first type is one of the second.
bool can_widen(Element from, Element to);
Tensor *widened_tensor(Document *document, const Tensor *source, Element element);
// The tensor that a payload is widened from, or NULL if it is real bytes.
const Tensor *widening_source(const Document *document, const void *payload);
void write_widened(Document *document, Output *output, const void *payload);
