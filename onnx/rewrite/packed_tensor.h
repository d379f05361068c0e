// Integers that are packed in bytes, seen as the tensors that they stand for. No element is read.
#pragma once

#include "onnx/proto/document.h"
#include "onnx/rewrite/builder.h"

// How to read a tensor's bytes.
typedef struct {
    Element element; // Its own, or else both are integers of at most 8 bits.
    Ints dims;
    // If not 0, only the first `kept` elements of each `row` count, and the others are padding.
    int64_t row, kept;
    // The elements are signed, and stored with half of their range added.
    bool is_offset;
} Packing;

// NULL if the tensor's bytes cannot be read that way.
const Tensor *repacked_tensor(Document *document, const Tensor *source, Packing packing);
// The same of a constant, and NULL of any other value. It is shared within a graph.
Value *repacked_constant(Builder *b, const Value *value, Packing packing);
