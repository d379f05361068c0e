// A Resize of any version, and how it is computed from older operators.
#pragma once

#include "mapping/opsets/spatial.h"

typedef struct {
    Ints axes;               // From 0. Those that scales, sizes and roi list.
    Value *scales, *sizes;   // Just one of them is there.
    Value *roi;              // NULL unless it crops.
    const char *coordinates; // Its coordinate_transformation_mode.
    const char *rounding;    // Its nearest_mode. NULL for opset 10's: up where it shrinks, else down.
    bool nearest, keeps_ratio;
    double *factors; // The scale of each listed axis; NaN where it is not known.
} Resampling;

// Has no axes if the rank is not known.
Resampling read_resampling(Builder *b, Site *s);
// Whether each size times its scale is known to be a whole number.
bool scales_evenly(Site *s, const Resampling *r);
// Gathers and weighs the neighbours of each output position, an axis at a time.
Value *interpolate(Builder *b, Site *s, const Resampling *r);
