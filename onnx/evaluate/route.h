// Where each element of a walked output lies in the input.
#pragma once

#include "onnx/evaluate/fold.h"

typedef struct {
    int64_t count; // Of the output's axis.
    int64_t size, stride, start, step;
} Leg;

// It needs nothing of the graph, so a lazy tensor can keep it.
typedef SPAN(Leg) Route;

// For a fold whose output is not empty.
Route route_of(Arena *arena, const Fold *f, const Walk *walks);
// Lists the input's positions for `count` of the output's, from `first` on.
void follow_route(Route route, size_t first, size_t count, int64_t *positions);
