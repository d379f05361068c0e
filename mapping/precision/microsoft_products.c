#include "onnx/precision/numerics.h"

static const OpDef rows[] = {
    {"CDist", NUMERICS(GROWS)},
    {"GemmFloat8", NUMERICS(.keeps = FOR_QUANTIZED)},
    {"Inverse", NUMERICS(GROWS)},
};

const Family microsoft_products_precision = FAMILY(MICROSOFT_DOMAIN, rows);
