#include "mapping/opsets/emit.h"

static const OpDef rows[] = {
    {"MatMul", .widening = WIDEN_FLOATS},
};

const Family linear_opsets = FAMILY(ONNX_DOMAIN, rows);
