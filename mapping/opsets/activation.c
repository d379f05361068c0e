#include "mapping/opsets/emit.h"

static const OpDef rows[] = {
    {"Relu", .widening = WIDEN_FLOATS},
};

const Family activation_opsets = FAMILY(ONNX_DOMAIN, rows);
