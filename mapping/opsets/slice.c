#include "mapping/opsets/emit.h"

static const OpDef rows[] = {
    {"Slice", .widening = WIDEN_ALL},
};

const Family slice_opsets = FAMILY(ONNX_DOMAIN, rows);
