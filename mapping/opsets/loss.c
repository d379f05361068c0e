#include "mapping/opsets/emit.h"

static const OpDef rows[] = {
    {"NegativeLogLikelihoodLoss", .widening = WIDEN_FLOATS},
};

const Family loss_opsets = FAMILY(ONNX_DOMAIN, rows);
