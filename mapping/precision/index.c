#include "onnx/precision/numerics.h"

static Numerics scatter_numerics(const Site *s) {
    bool combines = has_attr(s, "reduction") && !attr_is(s, "reduction", "none");
    return (Numerics){combines ? GROWS : MOVES};
}

static const OpDef rows[] = {
    {"OneHot", NUMERICS(.exact = INPUT_BIT(0) | INPUT_BIT(1))},
    {"ScatterElements", NUMERICS(.decide = scatter_numerics)},
    {"ScatterND", NUMERICS(.decide = scatter_numerics)},
};

const Family index_precision = FAMILY(ONNX_DOMAIN, rows);
