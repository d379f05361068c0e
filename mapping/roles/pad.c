#include "onnx/weights/roles.h"

static const OpDef rows[] = {
    {"Pad", ROLES({JOINED, MIXED, FILLS})},
};

const Family pad_roles = FAMILY(ONNX_DOMAIN, rows);
