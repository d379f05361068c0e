// Telling what a file is when it is not a model.
#pragma once

#include "onnx/base/text.h"

typedef struct {
    const char *what, *help;
} ForeignFormat;

// NULL if the file is of no format that people mistake for ONNX.
const ForeignFormat *foreign_format(Bytes file);
