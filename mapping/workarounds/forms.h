// Other forms that suit many operators, and the changes of shape that they are made of.
#pragma once

#include "mapping/opsets/emit.h"

// A constant's elements in that shape, as a new constant that nothing else reads. Fails for any other value.
bool copied_constant(Builder *b, Value *value, Shape shape, Value **copy);
// Whether an axis of that size is proven to need no larger index.
bool fits_int32(Dim size);
// Whether the sizes are all known, and none is 0.
bool is_fixed_and_filled(Shape shape);
// To a shape for which that holds. A constant stays one, and an earlier Reshape from that shape is seen through.
Value *reshape_to(Builder *b, Value *x, Shape shape);
// A scalar or a vector, with axes of size 1 in front up to that rank. Anything else stays as it is.
Value *raised(Builder *b, Value *x, int rank);
// The way back, to the shape of one of the node's outputs, if that is a scalar or a vector.
Value *lowered(Builder *b, Value *x, size_t output);
// Of the first input, counted from 0. Fails unless `axis` is known to be within the rank.
bool axis_from_front(const Site *s, int64_t axis, int64_t *positive);

// For elementwise operators: vectors become rows of the result's rank, which is at least 2.
Value *on_matrices(Builder *b, Site *s);
// For elementwise operators: every operand gets the result's shape.
Value *without_broadcasting(Builder *b, Site *s);
// An Identity keeps a runtime from fusing the node with the arithmetic before it.
Value *apart_from_operands(Builder *b, Site *s);
// For an operator with an `axis`, whose first input and whose outputs are vectors: works along a matrix of one row.
Value *along_a_row(Builder *b, Site *s);

#define ON_MATRICES(name)                                                                                              \
    { name, .workarounds = WORKAROUNDS(on_matrices) }
