#include "onnx/precision/numerics.h"

static const OpDef rows[] = {
    // The region. The scales are always floats.
    {"Resize", NUMERICS(.exact = INPUT_BIT(1))},
};

const Family resize_precision = FAMILY(ONNX_DOMAIN, rows);
