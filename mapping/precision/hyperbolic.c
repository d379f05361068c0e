#include "onnx/precision/numerics.h"

static const OpDef rows[] = {
    {"Acosh", NUMERICS(LOGARITHM, .exact = INPUT_BIT(0))},
    {"Asinh", NUMERICS(LOGARITHM)},
    {"Atanh", NUMERICS(LOGARITHM, .exact = INPUT_BIT(0))},
    {"Cosh", NUMERICS(GROWS)},
    {"Erf", NUMERICS(BOUNDS)},
    {"Sinh", NUMERICS(GROWS)},
};

const Family hyperbolic_precision = FAMILY(ONNX_DOMAIN, rows);
