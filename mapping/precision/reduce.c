#include "onnx/precision/numerics.h"

// A sum of so few terms is no riskier than a few Add nodes.
enum { FEW_TERMS = 8 };

static Numerics sum_numerics(const Site *s) {
    Dim most = dim_mul(shape_elements(output_shape(s, 0)), dim_of(FEW_TERMS));
    return (Numerics){dim_proves(shape_elements(input_shape(s, 0)), AT_MOST, most) ? PASSES : GROWS};
}

static const OpDef rows[] = {
    {"ArgMax", NUMERICS(PASSES)},
    {"ArgMin", NUMERICS(PASSES)},
    {"CumProd", NUMERICS(GROWS)},
    {"CumSum", NUMERICS(GROWS)},
    {"ReduceL1", NUMERICS(.decide = sum_numerics)},
    {"ReduceL2", NUMERICS(GROWS)},
    {"ReduceLogSum", NUMERICS(LOGARITHM, FOR_GROWTH)},
    {"ReduceLogSumExp", NUMERICS(PASSES, FOR_GROWTH)},
    {"ReduceMax", NUMERICS(PASSES)},
    {"ReduceMean", NUMERICS(PASSES)},
    {"ReduceMin", NUMERICS(PASSES)},
    {"ReduceProd", NUMERICS(GROWS)},
    {"ReduceSum", NUMERICS(.decide = sum_numerics)},
    {"ReduceSumSquare", NUMERICS(GROWS)},
};

const Family reduce_precision = FAMILY(ONNX_DOMAIN, rows);
