#include "onnx/precision/numerics.h"

// In float16, ONNX Runtime takes no mask of integers and cannot give the scores.
static Numerics attention_numerics(const Site *s) {
    bool is_rare = element_is_integer(input_element(s, 3)) || has_output(s, 3);
    return (Numerics){.keeps = is_rare ? FOR_RUNTIMES : NO_REASON, .mask = "attn_mask"};
}

static const OpDef rows[] = {
    {"Attention", NUMERICS(.decide = attention_numerics)},
};

const Family attention_precision = FAMILY(ONNX_DOMAIN, rows);
