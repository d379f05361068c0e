// What the rows of several families rebuild a node with.
#pragma once

#include "mapping/axes/apart.h"
#include "mapping/opsets/emit.h"

// Sizes as int64[n], computed as the model runs where they are symbolic.
Value *emit_sizes(Builder *b, Dims sizes);
// Whether emit_sizes can compute a size.
bool can_emit_size(const Builder *b, Dim size);

// Whether a number is what a followed size was.
bool is_baked_size(const Builder *b, Dim number, Dim size);
// For a value that has what a followed size was on an axis, and is proven the same all along it: the value with size 1
// there, or with the followed size. Any other value, or NULL, is given back as it is.
Value *narrowed(Builder *b, Value *value, int axis, Dim size);
Value *widened(Builder *b, Value *value, int axis, Dim size);

// Rebuilds a node whose inputs broadcast on all but their last `kept` axes, with each narrowed where another is
// followed.
Value *with_narrow_inputs(Builder *b, int kept);

// A copy of the node's inputs, to change.
Value **inputs_to_edit(Builder *b);
// Gives the node's results from those inputs, or NULL if they are as they were.
Value *with_inputs(Builder *b, Value *const *inputs);
