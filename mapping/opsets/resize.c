#include "mapping/opsets/emit.h"

static const OpDef rows[] = {
    {"Resize", .widening = WIDEN_FLOATS},
};

const Family resize_opsets = FAMILY(ONNX_DOMAIN, rows);
