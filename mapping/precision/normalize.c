#include "onnx/precision/numerics.h"

static const OpDef rows[] = {
    {"BatchNormalization", NUMERICS(BOUNDS)},
    // Before it had `stash_type`, it squared in its own type.
    {"GroupNormalization", NUMERICS(BOUNDS, FOR_GROWTH)},
    {"GroupNormalization", .since = 21, NUMERICS(BOUNDS)},
    {"InstanceNormalization", NUMERICS(BOUNDS)},
    {"LayerNormalization", NUMERICS(BOUNDS)},
    {"LpNormalization", NUMERICS(BOUNDS, FOR_GROWTH)},
    {"MeanVarianceNormalization", NUMERICS(BOUNDS, FOR_GROWTH)},
    {"RMSNormalization", NUMERICS(BOUNDS)},
};

const Family normalize_precision = FAMILY(ONNX_DOMAIN, rows);
