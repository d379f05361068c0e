#include "mapping/opsets/emit.h"

static const OpDef rows[] = {
    {"Attention", .widening = WIDEN_FLOATS},
};

const Family attention_opsets = FAMILY(ONNX_DOMAIN, rows);
