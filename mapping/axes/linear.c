// A factor that was expanded to the old batch.
#include "mapping/axes/rebuild.h"

static Value *narrow_factors(Builder *b, Site *s) {
    (void)s;
    return with_narrow_inputs(b, 2);
}

static const OpDef rows[] = {
    {"MatMul", AXES(.follow = narrow_factors)},
};

const Family linear_axes = FAMILY(ONNX_DOMAIN, rows);
