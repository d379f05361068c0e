#include "onnx/precision/numerics.h"

static const OpDef rows[] = {
    {"Attention", NUMERICS(.mask = "attention_bias")},
    {"DecoderMaskedMultiHeadAttention", NUMERICS(.mask = "attention_bias")},
    {"DecoderMaskedSelfAttention", NUMERICS(.mask = "attention_bias")},
    {"MultiHeadAttention", NUMERICS(.mask = "attention_bias")},
    {"QAttention", NUMERICS(.keeps = FOR_QUANTIZED)},
};

const Family microsoft_attention_precision = FAMILY(MICROSOFT_DOMAIN, rows);
