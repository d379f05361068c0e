#include "onnx/check/infer.h"

static const OpDef rows[] = {
    {"Scaler", PURE},
};

const Family ml_ops = FAMILY(ML_DOMAIN, rows);
