#include "onnx/weights/roles.h"

static const OpDef rows[] = {
    {"GlobalMaxPool", ROLES({GREATEST})},
    {"MaxPool", ROLES({GREATEST})},
};

const Family pool_roles = FAMILY(ONNX_DOMAIN, rows);
