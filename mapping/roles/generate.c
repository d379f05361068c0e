#include "onnx/weights/roles.h"

static const OpDef rows[] = {
    {"Constant", ROLES(.holds = "value sparse_value value_float value_floats value_int value_ints")},
    {"ConstantOfShape", ROLES(.holds = "value")},
    {"EyeLike", ROLES({IGNORED})},
    {"Multinomial", ROLES({SOFTMAXED})},
    {"RandomNormalLike", ROLES({IGNORED})},
    {"RandomUniformLike", ROLES({IGNORED})},
};

const Family generate_roles = FAMILY(ONNX_DOMAIN, rows);
