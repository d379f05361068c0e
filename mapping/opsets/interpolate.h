// How a Resize is computed from older operators.
#pragma once

#include "mapping/ops/resampling.h"
#include "mapping/opsets/spatial.h"

// Refuses a node that may go by scales or by sizes.
Resampling known_resampling(Builder *b, Site *s);
// The scale of one of the listed axes, as stated or as the shapes show it. NaN if it is not known.
double resize_factor(const Site *s, const Resampling *r, size_t listed);
// Whether each size times its scale is known to be a whole number.
bool scales_evenly(Site *s, const Resampling *r);
// Gathers and weighs the neighbours of each output position, an axis at a time.
Value *interpolate(Builder *b, Site *s, const Resampling *r);
