// The sets of axes that many operators treat apart. Unless it says otherwise, each is of the first input alone.
#pragma once

#include "onnx/reshape/axis_use.h"

AxisSet every_axis(const Site *s, size_t input);
AxisSet every_axis_of_all(const Site *s, size_t input);
AxisSet first_axis(const Site *s, size_t input);
AxisSet first_axis_of_all(const Site *s, size_t input);
// All but the last, of every input.
AxisSet leading_axes(const Site *s, size_t input);
// By the attribute `axis`.
AxisSet before_axis(const Site *s, size_t input);
AxisSet except_axis(const Site *s, size_t input);
AxisSet except_axis_of_all(const Site *s, size_t input);
// Those that have the same size in the first output.
AxisSet unchanged_axes(const Site *s, size_t input);

// The bit of an input's axis, which may count from the end.
AxisSet bit_of_axis(const Site *s, size_t input, int64_t axis);
