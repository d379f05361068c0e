// The axes of attention for language models. Their lengths are inputs, which may hold the old size.
#include "mapping/axes/apart.h"

static const OpDef rows[] = {
    {"GroupQueryAttention", AXES(first_axis_of_all)},
    {"RotaryEmbedding", AXES(first_axis_of_all)},
};

const Family microsoft_grouped_axes = FAMILY(MICROSOFT_DOMAIN, rows);
