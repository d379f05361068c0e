#include "onnx/precision/numerics.h"

static const OpDef rows[] = {
    {"BiasSoftmax", NUMERICS(BOUNDS)},
    {"EmbedLayerNormalization", NUMERICS(BOUNDS)},
    {"GridSample", NUMERICS(.keeps = FOR_EXACT, .exact = INPUT_BIT(1))},
    {"GroupNorm", NUMERICS(BOUNDS)},
    {"LayerNormalization", NUMERICS(BOUNDS)},
    {"SimplifiedLayerNormalization", NUMERICS(BOUNDS)},
    {"SkipGroupNorm", NUMERICS(BOUNDS)},
    {"SkipLayerNormalization", NUMERICS(BOUNDS)},
    {"SkipSimplifiedLayerNormalization", NUMERICS(BOUNDS)},
};

const Family microsoft_fused_precision = FAMILY(MICROSOFT_DOMAIN, rows);
