#include "onnx/check/infer.h"

static const OpDef rows[] = {
    {"Attention", PURE},
};

const Family microsoft_attention_ops = FAMILY(MICROSOFT_DOMAIN, rows);
