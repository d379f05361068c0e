#include "onnx/check/infer.h"

static const OpDef rows[] = {
    {"MaxPool", PURE},
};

const Family pool_ops = FAMILY(ONNX_DOMAIN, rows);
