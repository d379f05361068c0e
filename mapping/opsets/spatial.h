// What the adapters of normalization, windows and resampling share.
#pragma once

#include "mapping/ops/window.h"
#include "mapping/opsets/emit.h"

// As float, unless it is a double.
Value *as_real(Builder *b, Value *x);
// `x` in the type of `like`. NULL stays NULL.
Value *alike(Builder *b, Value *x, const Value *like);
Value *plus(Builder *b, Value *x, double number);
Value *times(Builder *b, Value *x, double number);
// x * sigmoid(slope * x).
Value *gated_by_sigmoid(Builder *b, Value *x, double slope);
// Within `least` and `most`.
Value *clamped(Builder *b, Value *x, double least, Value *most);
// One element of a list, as a scalar.
Value *item_of(Builder *b, Value *list, int64_t index);
// 0, 1, ... count-1 in that type, for an int64 scalar.
Value *positions_up_to(Builder *b, Value *count, Element element);
// A list as a tensor that lies along one of `rank` axes, with a size of 1 on the others.
Value *along_axis(Builder *b, Value *list, int axis, int rank);
// Moves one of `rank` axes to another place.
Value *move_axis(Builder *b, Value *x, int rank, int from, int to);
// The cubic convolution kernel, at distances of 0 or more.
Value *cubic_weight(Builder *b, Value *distance, double coefficient);

// Refuses, and has a rank of 0, if the count of spatial axes is not known.
Window known_window(Builder *b, Site *s);
// The starts, then the ends. Fails unless all are constant and none is negative.
bool constant_pads(Builder *b, const Window *window, Ints *pads);
// Pads all axes but the first two; `pads` holds their starts, then their ends.
Value *pad_spatial(Builder *b, Value *x, Ints pads, double filler);
