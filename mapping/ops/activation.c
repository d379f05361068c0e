#include "onnx/check/infer.h"

static const OpDef rows[] = {
    {"Relu", PURE},
};

const Family activation_ops = FAMILY(ONNX_DOMAIN, rows);
