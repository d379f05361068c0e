// What patterns are written with, besides the builder.
#pragma once

#include "onnx/rewrite/builder.h"

// The name and the summary of patterns that many operators have.
#define REMOVE_NO_OPS "remove-no-ops", "removes nodes that are proven to change nothing"

// The elements of an initializer that no caller can replace, or of a Constant node. NULL for any other value.
static inline const Tensor *constant_tensor(const Analysis *analysis, const Value *value) {
    if (!value || value->is_sparse)
        return NULL;
    if (value->producer && has_trait(value->producer->op, TRAIT_BIT(TRAIT_CONSTANT_LIKE)))
        return fact_of(analysis, value)->tensor;
    return value->origin == FROM_INITIALIZER ? value->tensor : NULL;
}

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
