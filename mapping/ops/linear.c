#include "onnx/check/infer.h"

static const OpDef rows[] = {
    {"MatMul", PURE},
};

const Family linear_ops = FAMILY(ONNX_DOMAIN, rows);
