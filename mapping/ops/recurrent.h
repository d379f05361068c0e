// The shape rule of recurrent layers.
#pragma once

#include "onnx/check/infer.h"

typedef struct {
    int64_t gates;
    size_t activations; // For each direction.
    bool gates_last;    // W and R are stored transposed.
} Cell;

void infer_recurrent(Site *s, Cell cell);
