// The rule of GridSample, which ONNX Runtime's own form shares.
#pragma once

#include "onnx/check/site.h"

void infer_grid_sample(Site *s);
