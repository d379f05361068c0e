#include "onnx/check/infer.h"

static const OpDef rows[] = {
    {"SequenceAt", PURE},
};

const Family sequence_ops = FAMILY(ONNX_DOMAIN, rows);
