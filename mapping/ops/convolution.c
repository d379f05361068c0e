#include "onnx/check/infer.h"

static const OpDef rows[] = {
    {"Conv", PURE},
};

const Family convolution_ops = FAMILY(ONNX_DOMAIN, rows);
