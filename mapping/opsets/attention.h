// What the adapters of Attention share with its workarounds, and with ONNX Runtime's forms of it.
#pragma once

#include "mapping/opsets/emit.h"

// The fresh and the cached keys, as int64[1].
Value *count_keys(Builder *b, Site *s);
// From opset 24 on, keys beyond the end of the mask take no part.
Value *padded_mask(Builder *b, Site *s);
// From [batch, length, count * size] to [batch, count, length, size].
Value *heads_of_tokens(Builder *b, Value *x, int64_t count);
