#include "onnx/check/infer.h"

static const OpDef rows[] = {
    {"ReduceSum", PURE},
};

const Family reduce_ops = FAMILY(ONNX_DOMAIN, rows);
