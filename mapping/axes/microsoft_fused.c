// The axes of ONNX Runtime's fused operators.
#include "mapping/axes/apart.h"

static const OpDef rows[] = {
    {"BiasAdd", AXES(leading_axes)},
    {"BiasGelu", AXES(leading_axes)},
    {"BiasSplitGelu", AXES(leading_axes)},
    {"FastGelu", AXES(leading_axes)},
    {"EmbedLayerNormalization", AXES(first_axis_of_all, ANY_LENGTH)},
    {"GroupNorm", AXES(first_axis_of_all, ANY_LENGTH)},
    {"LayerNormalization", AXES(before_axis, ANY_LENGTH)},
    {"SimplifiedLayerNormalization", AXES(before_axis, ANY_LENGTH)},
    {"SkipLayerNormalization", AXES(leading_axes)},
    {"SkipSimplifiedLayerNormalization", AXES(leading_axes)},
};

const Family microsoft_fused_axes = FAMILY(MICROSOFT_DOMAIN, rows);
