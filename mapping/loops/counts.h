// What the `macs` of several families share. Masks, gates and activations add no multiply-adds.
#pragma once

#include "onnx/check/site.h"

Dim input_elements(const Site *s, size_t index);
// For an operator that multiplies, but has no rule for how often. Without a row it would count as 0.
Dim uncounted(Site *s);
