#include "onnx/weights/roles.h"

static const OpDef rows[] = {
    {"NonZero", ROLES({COMPARED})},
    {"OneHot", ROLES({MIXED, MIXED, FILLS})},
    {"Scatter", ROLES({FILLS, MIXED, FILLS})},
    {"ScatterElements", ROLES({FILLS, MIXED, FILLS})},
    {"ScatterND", ROLES({FILLS, MIXED, FILLS})},
    {"TensorScatter", ROLES({FILLS, FILLS})},
};

const Family index_roles = FAMILY(ONNX_DOMAIN, rows);
