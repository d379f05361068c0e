#include "onnx/precision/numerics.h"

// The usual epsilon hides what float16 loses of a tiny variance.
static Numerics batch_norm_numerics(const Site *s) {
    enum { VARIANCE = 4 };
    return (Numerics){BOUNDS, .divisor = attr_float(s, "epsilon") < 1e-6 ? VARIANCE : 0};
}

static const OpDef rows[] = {
    {"BatchNormalization", NUMERICS(.decide = batch_norm_numerics)},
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
