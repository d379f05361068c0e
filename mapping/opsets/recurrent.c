#include "mapping/opsets/emit.h"

static const OpDef rows[] = {
    {"LSTM", .widening = WIDEN_FLOATS},
};

const Family recurrent_opsets = FAMILY(ONNX_DOMAIN, rows);
