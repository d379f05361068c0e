#include "onnx/check/infer.h"

static const OpDef rows[] = {
    {"Constant", PURE},
};

const Family generate_ops = FAMILY(ONNX_DOMAIN, rows);
