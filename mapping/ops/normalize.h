// What normalizations share with their kin in other domains.
#pragma once

#include "onnx/check/infer.h"

// The traits and abilities of a normalization that reads each group of elements before it writes that group.
#define NORMALIZES PURE | FIRST_SHAPE, .can = RUN_IN_PLACE | NEED_CONTIGUOUS
#define NORMALIZES_LAYER PURE | FIRST_SHAPE, .can = RUN_IN_PLACE | NEED_CONTIGUOUS | BROADCAST_INSIDE

// Demands that the inputs from `first` to `last` be lists of that length. Gives the best that is known of it.
Dim expect_lists_of(Site *s, size_t first, size_t last, Dim length, const char *because);
void infer_layer_normalization(Site *s);
