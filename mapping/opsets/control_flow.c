#include "mapping/opsets/emit.h"

static const OpDef rows[] = {
    {"If", .widening = WIDEN_FLOATS},
};

const Family control_flow_opsets = FAMILY(ONNX_DOMAIN, rows);
