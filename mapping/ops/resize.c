#include "onnx/check/infer.h"

static const OpDef rows[] = {
    {"Resize", PURE},
};

const Family resize_ops = FAMILY(ONNX_DOMAIN, rows);
