#include "onnx/precision/numerics.h"

static const OpDef rows[] = {
    {"HardSigmoid", NUMERICS(BOUNDS)}, {"Hardmax", NUMERICS(BOUNDS)},  {"Sigmoid", NUMERICS(BOUNDS)},
    {"Softmax", NUMERICS(BOUNDS)},     {"Softsign", NUMERICS(BOUNDS)}, {"Tanh", NUMERICS(BOUNDS)},
};

const Family activation_precision = FAMILY(ONNX_DOMAIN, rows);
