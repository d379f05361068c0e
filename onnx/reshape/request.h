// What the user asks of a model's interface.
#pragma once

#include "onnx/ir/declaration.h"

// The values of the main graph that are to be its inputs and outputs. An entry may be several names with commas.
// A list that is left empty keeps those that the model has.
typedef struct {
    Names inputs, outputs;
} Cut;

typedef struct {
    const char *input;
    StatedShape shape;
} InputShape;

typedef LIST(InputShape) InputShapes;

static inline bool is_cut(Cut cut) {
    return cut.inputs.count || cut.outputs.count;
}
