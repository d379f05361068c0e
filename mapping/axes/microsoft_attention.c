// The axes of ONNX Runtime's attention.
#include "mapping/axes/apart.h"

static const OpDef rows[] = {
    {"Attention", AXES(first_axis_of_all, ANY_LENGTH)},
    {"MultiHeadAttention", AXES(first_axis_of_all, ANY_LENGTH)},
    {"QAttention", AXES(first_axis_of_all, ANY_LENGTH)},
};

const Family microsoft_attention_axes = FAMILY(MICROSOFT_DOMAIN, rows);
