#include "mapping/opsets/emit.h"

static const OpDef rows[] = {
    {"Range", .widening = WIDEN_FLOATS},
};

const Family generate_opsets = FAMILY(ONNX_DOMAIN, rows);
