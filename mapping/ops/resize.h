// The rules of resampling operators, for their kin in other domains and for their PyTorch calls.
#pragma once

#include "onnx/check/site.h"

// Also where cubic is used before the opset that has the attribute.
#define USUAL_CUBIC_COEFFICIENT (-0.75F)

// The axes that Resize's lists speak of, counted from 0.
Ints resized_axes(Site *s, int rank);
// An empty tensor stands for an input that is left out.
Truth is_given(const Site *s, size_t index);
// One of the scales may be known though others are not.
bool scale_at(Site *s, size_t index, size_t position, double *scale);
