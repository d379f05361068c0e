#include "onnx/precision/numerics.h"

static const OpDef rows[] = {
    {"NegativeLogLikelihoodLoss", NUMERICS(GROWS)},
    {"SoftmaxCrossEntropyLoss", NUMERICS(GROWS)},
};

const Family loss_precision = FAMILY(ONNX_DOMAIN, rows);
