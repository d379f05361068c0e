#include "onnx/weights/roles.h"

static const OpDef rows[] = {
    {"Erf", ROLES({SATURATED})},
};

const Family hyperbolic_roles = FAMILY(ONNX_DOMAIN, rows);
