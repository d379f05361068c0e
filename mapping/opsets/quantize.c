#include "mapping/opsets/emit.h"

static const OpDef rows[] = {
    {"QuantizeLinear", .widening = WIDEN_NOTHING},
};

const Family quantize_opsets = FAMILY(ONNX_DOMAIN, rows);
