// What the calls that move data share.
#pragma once

#include "onnx/annotate/call.h"

// "1, 2", or "()" for none: the arguments of a method such as reshape.
const char *py_sizes(Call *c, Names sizes);
// A list of integers from `setting_dims`, as one of its items: a number if that is known, and else "x1[2]".
const char *py_setting_item(Call *c, const char *name, size_t position);
// The axes that a node names, or else all from the first on.
const char *py_axes(Call *c);
// "[:, a, :, b]" or "[..., a]" for the first input, with an item for each axis. NULL if that takes its unknown rank.
const char *py_subscript(Call *c, Ints axes, const char *const *items);
// The same for one axis, which needs no rank.
const char *py_subscript_at(Call *c, int64_t axis, const char *item);
// The positions along an axis of an input.
const char *py_positions(Call *c, size_t index, int64_t axis);

// PyTorch can index and copy the wider unsigned integers and 8-bit floats, but do little else with them.
bool lacks_kernels(Element element);
// The expression, computed in a wider type if x0's lacks kernels. `other` is a second input of that type, or NULL.
const char *py_widened(Call *c, const char *expression, const char *other);
