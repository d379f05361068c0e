#include "onnx/check/infer.h"

static const OpDef rows[] = {
    {"Reshape", PURE},
};

const Family reshape_ops = FAMILY(ONNX_DOMAIN, rows);
