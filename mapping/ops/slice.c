#include "onnx/check/infer.h"

static const OpDef rows[] = {
    {"Slice", PURE},
};

const Family slice_ops = FAMILY(ONNX_DOMAIN, rows);
