#include "onnx/weights/roles.h"

static const OpDef rows[] = {
    {"DequantizeLinear", ROLES({ADDED}, SCALES({"x_scale", INPUT_SCALE, "x", "x_zero_point", 1, "axis"}))},
    {"QuantizeLinear", ROLES({SATURATED}, SCALES({"y_scale", OUTPUT_SCALE, "x", .axis = 1, .axis_attribute = "axis"}))},
};

const Family quantize_roles = FAMILY(ONNX_DOMAIN, rows);
