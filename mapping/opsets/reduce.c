#include "mapping/opsets/emit.h"

static const OpDef rows[] = {
    {"ReduceMax", .widening = WIDEN_ALL},
};

const Family reduce_opsets = FAMILY(ONNX_DOMAIN, rows);
