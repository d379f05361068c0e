#include "onnx/check/infer.h"

static const OpDef rows[] = {
    {"TreeEnsemble", PURE},
};

const Family trees_ops = FAMILY(ML_DOMAIN, rows);
