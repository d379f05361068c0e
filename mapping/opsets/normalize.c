#include "mapping/opsets/emit.h"

static const OpDef rows[] = {
    {"LRN", .widening = WIDEN_FLOATS},
};

const Family normalize_opsets = FAMILY(ONNX_DOMAIN, rows);
