#include "onnx/check/infer.h"

static const OpDef rows[] = {
    {"QLinearAdd", PURE},
};

const Family microsoft_quantized_ops = FAMILY(MICROSOFT_DOMAIN, rows);
