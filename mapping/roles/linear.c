#include "onnx/weights/roles.h"

static const OpDef rows[] = {
    {"Gemm", ROLES({WEIGHTED, WEIGHTED, ADDED})},
    {"QLinearMatMul", ROLES(SCALES({"a_scale", INPUT_SCALE}, {"b_scale", INPUT_SCALE, "b", "b_zero_point", -1},
                                   {"y_scale", OUTPUT_SCALE}))},
};

const Family linear_roles = FAMILY(ONNX_DOMAIN, rows);
