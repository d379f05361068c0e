// The axes of recurrent layers.
#pragma once

#include "onnx/reshape/axis_use.h"

AxisSet sequences_apart(const Site *s, size_t input);
Value *follow_recurrent(Builder *b, Site *s);
