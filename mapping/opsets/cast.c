#include "mapping/opsets/emit.h"

static const OpDef rows[] = {
    {"Cast", .widening = WIDEN_NOTHING},
};

const Family cast_opsets = FAMILY(ONNX_DOMAIN, rows);
