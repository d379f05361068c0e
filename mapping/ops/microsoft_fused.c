#include "onnx/check/infer.h"

static const OpDef rows[] = {
    {"FusedConv", PURE},
};

const Family microsoft_fused_ops = FAMILY(MICROSOFT_DOMAIN, rows);
