#include "mapping/opsets/emit.h"

static const OpDef rows[] = {
    {"Reshape", .widening = WIDEN_ALL},
};

const Family reshape_opsets = FAMILY(ONNX_DOMAIN, rows);
