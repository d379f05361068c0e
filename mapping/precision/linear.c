#include "onnx/precision/numerics.h"

static const OpDef rows[] = {
    {"Det", NUMERICS(GROWS)},
};

const Family linear_precision = FAMILY(ONNX_DOMAIN, rows);
