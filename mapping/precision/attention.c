#include "onnx/precision/numerics.h"

static const OpDef rows[] = {
    {"Attention", NUMERICS(.mask = "attn_mask")},
};

const Family attention_precision = FAMILY(ONNX_DOMAIN, rows);
