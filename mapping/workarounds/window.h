// Workarounds for any operator that slides a window.
#pragma once

#include "mapping/opsets/spatial.h"

// `pads` in place of auto_pad, where the sizes that it depends on are fixed.
Value *with_explicit_pads(Builder *b, Site *s);
// A window over one axis as one over an image of one row. `weights` is the input that has a kernel, or 0 for none.
Value *over_one_row(Builder *b, Site *s, size_t weights);
// Puts the padding into the first input, even where it depends on sizes that only a run tells.
void pad_input(Builder *b, const Window *w, double filler);
// Leaves the draft with no attribute that pads.
void drop_padding(Builder *b);
