#include "onnx/check/infer.h"

static const OpDef rows[] = {
    {"NegativeLogLikelihoodLoss", PURE},
};

const Family loss_ops = FAMILY(ONNX_DOMAIN, rows);
