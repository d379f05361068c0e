// The axes of normalizations.
#include "mapping/axes/apart.h"

static const OpDef rows[] = {
    {"GroupNormalization", AXES(first_axis, ANY_LENGTH)},
    {"InstanceNormalization", AXES(first_axis, ANY_LENGTH)},
    {"LRN", AXES(first_axis, ANY_LENGTH)},
    {"LayerNormalization", AXES(before_axis, ANY_LENGTH)},
    {"RMSNormalization", AXES(before_axis, ANY_LENGTH)},
    {"LpNormalization", AXES(except_axis, ANY_LENGTH)},
};

const Family normalize_axes = FAMILY(ONNX_DOMAIN, rows);
