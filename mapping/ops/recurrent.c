#include "onnx/check/infer.h"

static const OpDef rows[] = {
    {"LSTM", PURE},
};

const Family recurrent_ops = FAMILY(ONNX_DOMAIN, rows);
