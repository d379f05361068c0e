#include "onnx/weights/roles.h"

static const OpDef rows[] = {
    {"DepthToSpace", ROLES({KEPT})}, {"Expand", ROLES({KEPT})},    {"SpaceToDepth", ROLES({KEPT})},
    {"Tile", ROLES({KEPT})},         {"Transpose", ROLES({KEPT})},
};

const Family reshape_roles = FAMILY(ONNX_DOMAIN, rows);
