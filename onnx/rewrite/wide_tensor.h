// Weights of 8 bits or fewer, in a wider type.
#pragma once

#include "onnx/ir/graph.h"

// Whether every number of the first type is one of the second.
bool can_widen(Element from, Element to);
// It is lazy.
const Tensor *widened_tensor(Document *document, const Tensor *source, Element element);
