// What the adapters of ai.onnx.ml share.
#pragma once

#include "mapping/opsets/emit.h"

#define SPAN_OF(Span, list) ((Span){(list).items, (list).count})

// The numbers of a list of floats, or of a tensor attribute. Empty if the node has no such attribute.
Reals attr_reals(Builder *b, Site *s, const char *name);
// Refuses if a float cannot hold one of the numbers, which are those of the attribute `name`.
Floats exact_floats(Builder *b, Reals reals, const char *name);
// A node of ai.onnx.ml with one input and one output.
Value *emit_ml(Builder *b, const char *op_type, Attributes attributes, Value *x);
