// Reading images and volumes between their elements.
#pragma once

#include "mapping/opsets/spatial.h"

typedef enum { EDGE_ZEROS, EDGE_BORDER, EDGE_MIRROR_AT_CENTRE, EDGE_MIRROR_AT_RIM } Edge;

// `x` is [N, C, ...], and `positions` has a value of one shape [N, ...] for each spatial axis, counted in elements.
// `taps` is 1 for the nearest element, 2 for linear and 4 for cubic interpolation. Gives that shape followed by C.
Value *sample_at(Builder *b, Value *x, Values positions, int taps, Edge edge);
