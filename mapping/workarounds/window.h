// Workarounds for any operator that slides a window.
#pragma once

#include "mapping/opsets/spatial.h"

// `pads` in place of auto_pad, where the sizes that it depends on are fixed.
Value *with_explicit_pads(Builder *b, Site *s);
