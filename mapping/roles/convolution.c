#include "onnx/weights/roles.h"

static const OpDef rows[] = {
    {"QLinearConv", ROLES(SCALES({"x_scale", INPUT_SCALE}, {"w_scale", INPUT_SCALE, "w", "w_zero_point", 0},
                                 {"y_scale", OUTPUT_SCALE}))},
};

const Family convolution_roles = FAMILY(ONNX_DOMAIN, rows);
