#include "onnx/check/infer.h"

static const OpDef rows[] = {
    {"StringConcat", PURE},
};

const Family text_ops = FAMILY(ONNX_DOMAIN, rows);
