#include "onnx/precision/numerics.h"

static const OpDef rows[] = {
    {"GroupQueryAttention", NUMERICS(.mask = "attention_bias")},
};

const Family microsoft_grouped_precision = FAMILY(MICROSOFT_DOMAIN, rows);
