#include "onnx/check/infer.h"

static const OpDef rows[] = {
    {"Attention", PURE},
};

const Family attention_ops = FAMILY(ONNX_DOMAIN, rows);
