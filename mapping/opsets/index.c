#include "mapping/opsets/emit.h"

static const OpDef rows[] = {
    {"Gather", .widening = WIDEN_ALL},
};

const Family index_opsets = FAMILY(ONNX_DOMAIN, rows);
