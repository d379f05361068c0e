#include "onnx/weights/roles.h"

static const OpDef rows[] = {
    {"GemmFloat8", ROLES(SCALES({"scaleA", INPUT_SCALE}, {"scaleB", INPUT_SCALE}, {"scaleY", INPUT_SCALE}))},
    {"Trilu", ROLES({FILLS})},
};

const Family microsoft_products_roles = FAMILY(MICROSOFT_DOMAIN, rows);
