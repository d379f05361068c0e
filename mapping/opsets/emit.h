// Steps and small groups of nodes that the adapters of several families share.
#pragma once

#include "onnx/rewrite/builder.h"

// The step up to opset 6, for the operators that lose only that attribute there.
Value *without_consumed_inputs(Builder *b, Site *s);
// The step down from opset 11, and a workaround: counts `axis`, or each of `axes`, from 0 by the first input's rank.
Value *with_positive_axes(Builder *b, Site *s);

// start, start+1, ... end-1.
Ints axis_range(Builder *b, int64_t start, int64_t end);
// An axis counted from 0. Refuses if it is negative and the shape has no known rank.
int64_t positive_axis(Builder *b, int64_t axis, Shape shape);
// Refuses, and gives 0, if it is not known.
int rank_of(Builder *b, const Value *value);
// A scalar of the value's element type.
Value *scalar_like(Builder *b, const Value *like, double number);
// `value` as a stored constant if it follows from such, and else as it is.
Value *stored_if_known(Builder *b, Value *value);

// With no axes, these give `x` itself.
Value *unsqueeze(Builder *b, Value *x, Ints axes);
Value *squeeze(Builder *b, Value *x, Ints axes);
// A tensor of one element, whatever its rank.
Value *as_scalar(Builder *b, Value *x);
// `op_type` is one of the Reduce operators.
Value *reduce(Builder *b, const char *op_type, Value *x, Ints axes, bool keep_dims);
Value *transpose(Builder *b, Value *x, Ints perm);
// A single part is given back as it is.
Value *concat(Builder *b, int64_t axis, Values parts);
Value *slice(Builder *b, Value *x, int64_t axis, int64_t start, int64_t end);
Values split_into(Builder *b, Value *x, int64_t axis, Ints sizes);
// The sizes of the axes from `start` up to `end`, as int64[n]. Negative axes count from the last; INT64_MAX is the end.
Value *sizes_of(Builder *b, Value *x, int64_t start, int64_t end);
// The size of one axis, as an int64 scalar.
Value *size_of(Builder *b, Value *x, int64_t axis);
// 0, 1, ... count-1, for an int64 scalar.
Value *count_up_to(Builder *b, Value *count);
// To the shape that the int64 lists make together. A size of 0 copies that of `x`, as in Reshape.
Value *reshape(Builder *b, Value *x, Values parts);
// Reshape, where a size of 0 means 0.
Value *reshape_literally(Builder *b, Value *x, Value *sizes);
// To the shape of `like`, which may be empty.
Value *reshape_like(Builder *b, Value *x, Value *like);
