// What the steps and the workarounds of pools share.
#pragma once

#include "mapping/opsets/spatial.h"

// A window's padding without ceil_mode. Each list holds the starts, then the ends.
typedef struct {
    Ints stated;
    Ints overhang; // How far the last window may reach beyond that.
    Ints total;
} Padding;

// Refuses if it is not constant.
bool read_padding(Builder *b, const Window *w, Padding *padding);
// Whether an average's divisor counts the overhang.
bool counts_overhang(const Site *s);
Value *without_ceil_mode(Builder *b, Site *s);
bool has_any_but(Ints list, int64_t usual);
