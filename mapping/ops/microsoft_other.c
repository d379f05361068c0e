#include "onnx/check/infer.h"

static const OpDef rows[] = {
    {"Inverse", PURE},
};

const Family microsoft_other_ops = FAMILY(MICROSOFT_DOMAIN, rows);
