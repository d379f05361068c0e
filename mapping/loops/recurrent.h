// The multiply-adds of a recurrent layer, for ONNX Runtime's quantized one.
#pragma once

#include "onnx/check/site.h"

// Each step of each sequence takes every weight of W and R once, in all gates and directions.
Dim macs_of_recurrent(Site *s);
