#include "mapping/opsets/emit.h"

static const OpDef rows[] = {
    {"DFT", .widening = WIDEN_FLOATS},
};

const Family signal_opsets = FAMILY(ONNX_DOMAIN, rows);
