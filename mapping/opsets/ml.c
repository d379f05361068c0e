#include "mapping/opsets/emit.h"

static const OpDef rows[] = {
    {"Scaler", .widening = WIDEN_FLOATS},
};

const Family ml_opsets = FAMILY(ML_DOMAIN, rows);
