#include "onnx/precision/numerics.h"

static const OpDef rows[] = {
    {"Bernoulli", NUMERICS(BOUNDS, FOR_RANDOM)},
    {"Constant", NUMERICS(.typed_by = "value")},
    {"ConstantOfShape", NUMERICS(.typed_by = "value")},
    {"EyeLike", NUMERICS(BOUNDS, FOR_RUNTIMES)},
    {"Multinomial", NUMERICS(BOUNDS, FOR_RANDOM)},
    {"RandomNormal", NUMERICS(BOUNDS, FOR_RANDOM)},
    {"RandomNormalLike", NUMERICS(BOUNDS, FOR_RANDOM)},
    {"RandomUniform", NUMERICS(BOUNDS, FOR_RANDOM)},
    {"RandomUniformLike", NUMERICS(BOUNDS, FOR_RANDOM)},
    {"Range", NUMERICS(COUNTS, FOR_SIZES, INPUT_BIT(0) | INPUT_BIT(1) | INPUT_BIT(2))},
};

const Family generate_precision = FAMILY(ONNX_DOMAIN, rows);
