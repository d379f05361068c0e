// The steps of Resize that also serve as workarounds.
#pragma once

#include "mapping/opsets/interpolate.h"

Value *over_all_axes(Builder *b, Site *s);
Value *without_symmetric_pixels(Builder *b, Site *s);
