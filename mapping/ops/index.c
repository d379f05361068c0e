#include "onnx/check/infer.h"

static const OpDef rows[] = {
    {"Gather", PURE},
};

const Family index_ops = FAMILY(ONNX_DOMAIN, rows);
