// The axes of attention.
#include "mapping/axes/apart.h"

static const OpDef rows[] = {
    {"Attention", AXES(first_axis_of_all, ANY_LENGTH)},
    {"RotaryEmbedding", AXES(first_axis_of_all, ANY_LENGTH)},
};

const Family attention_axes = FAMILY(ONNX_DOMAIN, rows);
