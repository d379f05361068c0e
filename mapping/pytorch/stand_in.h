// PyTorch stores uint16, uint32 and uint64, but has few kernels for them. Calls compute with int64 in their place.
#pragma once

#include "onnx/annotate/call.h"

bool needs_stand_in(Element element);
// In parentheses, unless a method or an operator can follow it as it is.
const char *enclosed(Call *c, const char *expression);
// Cast to the first input's type, known or not.
const char *in_first_type(Call *c, const char *expression);

// These leave a tensor alone unless the first input's type needs a stand-in.
// With the same low bits, for arithmetic that wraps around.
const char *to_wrapping(Call *c, const char *tensor);
const char *from_wrapping(Call *c, const char *expression);
// In the same order, for comparing.
const char *to_ordered(Call *c, const char *tensor);
const char *from_ordered(Call *c, const char *expression);

// For functions that PyTorch has only for floats: integers go through double.
const char *first_as_real(Call *c);
const char *from_real(Call *c, const char *expression);
// Chooses by the first input's type, at run time if it is not known.
const char *float_or_integer(Call *c, const char *for_floats, const char *for_integers);
// A float attribute, with every digit that the first input's type can tell apart.
const char *real_attribute(Call *c, const char *name);
