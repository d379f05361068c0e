#include "onnx/check/infer.h"

static const OpDef rows[] = {
    {"Cast", PURE},
};

const Family cast_ops = FAMILY(ONNX_DOMAIN, rows);
