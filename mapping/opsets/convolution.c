#include "mapping/opsets/emit.h"

static const OpDef rows[] = {
    {"Conv", .widening = WIDEN_FLOATS},
};

const Family convolution_opsets = FAMILY(ONNX_DOMAIN, rows);
