// Gradients multiply, but are not counted.
#include "mapping/loops/counts.h"

static const OpDef rows[] = {
    {"Gradient", .macs = uncounted},
};

const Family training_loops = FAMILY("ai.onnx.preview.training", rows);
