#include "onnx/weights/roles.h"

static const OpDef rows[] = {
    {"BitCast", ROLES({IGNORED})},
};

const Family cast_roles = FAMILY(ONNX_DOMAIN, rows);
