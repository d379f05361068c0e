// The tolerance that suits the lowest precision of two models.
#pragma once

#include "onnx/check/check.h"

typedef struct {
    const char *name;
    double share;
} PrecisionClass;

PrecisionClass lowest_precision(Analysis *first, Analysis *second);
