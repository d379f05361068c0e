#include "onnx/check/infer.h"

static const OpDef rows[] = {
    {"BatchNormalization", PURE},
};

const Family normalize_ops = FAMILY(ONNX_DOMAIN, rows);
