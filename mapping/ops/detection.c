#include "onnx/check/infer.h"

static const OpDef rows[] = {
    {"NonMaxSuppression", PURE},
};

const Family detection_ops = FAMILY(ONNX_DOMAIN, rows);
