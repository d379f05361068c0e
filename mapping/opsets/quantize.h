// What the lowerings and the workarounds of the quantizers share.
#pragma once

#include "mapping/opsets/emit.h"

// Takes floats to uint8. The zero point may be NULL.
typedef Value *(*Quantizer)(Builder *b, Value *x, Value *scale, Value *zero_point);
// The outputs of a DynamicQuantizeLinear.
Value *quantize_dynamically(Builder *b, Site *s, Quantizer quantizer);
