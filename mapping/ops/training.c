#include "onnx/check/infer.h"

static const OpDef rows[] = {
    {"Adam", PURE},
};

const Family training_ops = FAMILY("ai.onnx.preview.training", rows);
