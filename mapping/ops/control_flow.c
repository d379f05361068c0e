#include "onnx/check/infer.h"

static const OpDef rows[] = {
    {"Loop"},
};

const Family control_flow_ops = FAMILY(ONNX_DOMAIN, rows);
