// Checking and reading a tensor's elements.
#pragma once

#include "onnx/proto/external.h"

// Holds the payload against the dimensions and element type, and external data against its file.
TensorFault tensor_fault(Arena *arena, Document *document, const Tensor *tensor);
TensorFault sparse_fault(Arena *arena, Document *document, const SparseTensor *sparse);

// These fail if the tensor is faulty or has more than `limit` elements. Integers include booleans; reals, any number.
bool tensor_ints(Arena *arena, Document *document, const Tensor *tensor, size_t limit, Ints *ints);
bool tensor_reals(Arena *arena, Document *document, const Tensor *tensor, size_t limit, Reals *reals);
// The elements as `raw_data` would hold them, wherever they are stored. Fails for strings.
bool tensor_raw(Arena *arena, Document *document, const Tensor *tensor, Bytes *raw);
// One of such elements, of any type but strings and complex numbers.
double raw_number_at(const char *raw, Element element, size_t index);
