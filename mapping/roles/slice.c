#include "onnx/weights/roles.h"

static const OpDef rows[] = {
    {"Concat", ROLES(.others = JOINED)},
    {"ReverseSequence", ROLES({KEPT})},
    {"Trilu", ROLES({FILLS})},
};

const Family slice_roles = FAMILY(ONNX_DOMAIN, rows);
