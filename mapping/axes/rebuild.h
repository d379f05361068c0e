// What the rows of several families rebuild a node with.
#pragma once

#include "mapping/axes/apart.h"
#include "mapping/opsets/emit.h"

// Sizes as int64[n], computed as the model runs where they are symbolic.
Value *emit_sizes(Builder *b, Dims sizes);
// Whether emit_sizes can compute a size.
bool can_emit_size(const Builder *b, Dim size);

// A value that is proven the same all along an axis, with size 1 there. Any other is given back as it is.
Value *narrowed(Builder *b, Value *value, int axis);
// Such a value with a followed size on that axis. Any other, or NULL, is given back as it is.
Value *widened(Builder *b, Value *value, int axis, Dim size);

// A copy of the node's inputs, to change.
Value **inputs_to_edit(Builder *b);
// Gives the node's results from those inputs, or NULL if they are as they were.
Value *with_inputs(Builder *b, Value *const *inputs);
