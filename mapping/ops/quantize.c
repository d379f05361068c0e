#include "onnx/check/infer.h"

static const OpDef rows[] = {
    {"QuantizeLinear", PURE},
};

const Family quantize_ops = FAMILY(ONNX_DOMAIN, rows);
