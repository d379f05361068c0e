#include "onnx/weights/roles.h"

static const OpDef rows[] = {
    {"NegativeLogLikelihoodLoss", ROLES({FILLS})},
    {"SoftmaxCrossEntropyLoss", ROLES({SOFTMAXED})},
};

const Family loss_roles = FAMILY(ONNX_DOMAIN, rows);
