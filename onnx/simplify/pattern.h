// What patterns are written with, besides the builder.
#pragma once

#include "onnx/check/constants.h"
#include "onnx/rewrite/builder.h"

// The name and the summary of patterns that many operators have.
#define REMOVE_NO_OPS "remove-no-ops", "removes nodes that are proven to change nothing"

// Whether all its elements are one number.
bool is_uniform_tensor(const Builder *b, const Tensor *tensor, double *number);
// A pattern that computes many elements asks for them first. They count as folded ones.
bool may_compute(const Builder *b, size_t elements);

// The elements of an integer tensor, if all are known and some are symbolic; else none.
Dims listed_symbols(const Fact *fact);
// Earlier values that have a symbolic size in their shape or among their elements, and that a new node can read.
Values size_holders(Builder *b, Dim size);

// Whether a node of one output comes later in the same graph, so that `redirect` can do away with it.
bool can_redirect(const Builder *b, const Node *node);
// Has the readers of such a node's output read `result`.
void redirect(Builder *b, const Node *node, Value *result);
