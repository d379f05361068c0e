#include "onnx/check/infer.h"

static const OpDef rows[] = {
    {"DFT", PURE},
};

const Family signal_ops = FAMILY(ONNX_DOMAIN, rows);
