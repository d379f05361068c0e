#include "onnx/weights/roles.h"

static const OpDef rows[] = {
    {"NonMaxSuppression", ROLES(.others = COMPARED)},
};

const Family detection_roles = FAMILY(ONNX_DOMAIN, rows);
