#include "onnx/weights/roles.h"

static const OpDef rows[] = {
    {"Resize", ROLES({ADDED})},
    {"Upsample", ROLES({ADDED})},
};

const Family resize_roles = FAMILY(ONNX_DOMAIN, rows);
