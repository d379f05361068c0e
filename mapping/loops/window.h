// The loops of a sliding window, for convolutions and pools.
#pragma once

#include "mapping/ops/window.h"
#include "onnx/analyze/loops.h"

// The loops of a window. For each spatial axis, `places` runs over where it stands, `taps` over its elements, and
// `reached` is the index that the two make together.
typedef struct {
    Window window;
    LoopSet batch, places[MAX_RANK], taps[MAX_RANK], reached[MAX_RANK];
} Sliding;

typedef struct {
    LoopSet axes[MAX_RANK];
    int rank;
} Layout;

// False if the rank is not known.
bool slide_window(LoopNest *nest, Site *s, Sliding *loops);
Layout lay_out(int rank, bool channels_last, LoopSet first, LoopSet channel, const LoopSet *spatial);
Layout image_layout(const Sliding *loops, LoopSet channel, const LoopSet *spatial);
void read_laid_out(LoopNest *nest, Site *s, size_t index, Layout layout);
void write_laid_out(LoopNest *nest, Site *s, size_t index, Layout layout);
