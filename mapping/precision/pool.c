#include "onnx/precision/numerics.h"

static const OpDef rows[] = {
    {"AveragePool", NUMERICS(PASSES)},
    {"GlobalAveragePool", NUMERICS(PASSES)},
    {"GlobalLpPool", NUMERICS(PASSES, FOR_GROWTH)},
    {"GlobalMaxPool", NUMERICS(PASSES)},
    {"LpPool", NUMERICS(PASSES, FOR_GROWTH)},
};

const Family pool_precision = FAMILY(ONNX_DOMAIN, rows);
