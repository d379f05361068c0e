// The rules of resampling operators, for their kin in other domains.
#pragma once

#include "onnx/registry/operator.h"

void infer_grid_sample(Site *s);
