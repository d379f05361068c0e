// What the adapters and the workarounds of Attention share.
#pragma once

#include "mapping/opsets/emit.h"

// The fresh and the cached keys, as int64[1].
Value *count_keys(Builder *b, Site *s);
// From opset 24 on, keys beyond the end of the mask take no part.
Value *padded_mask(Builder *b, Site *s);
