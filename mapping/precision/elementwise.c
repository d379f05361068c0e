#include "onnx/precision/numerics.h"

static Numerics product_numerics(const Site *s) {
    return (Numerics){value_at(s->node->inputs, 0) == value_at(s->node->inputs, 1) ? GROWS : MULTIPLIES};
}

static Numerics power_numerics(const Site *s) {
    double exponent;
    if (!input_real(s, 1, &exponent) || !(exponent >= -1 && exponent <= 1))
        return (Numerics){GROWS};
    return (Numerics){exponent < 0 ? INVERTS : exponent <= 0.5 ? ROOT : PASSES};
}

static const OpDef rows[] = {
    {"Acos", NUMERICS(BOUNDS, .exact = INPUT_BIT(0))},
    {"Asin", NUMERICS(BOUNDS, .exact = INPUT_BIT(0))},
    {"Atan", NUMERICS(BOUNDS)},
    {"Ceil", NUMERICS(.exact = INPUT_BIT(0))},
    {"Clip", NUMERICS(CLAMPS, .has_operand_attributes = true)},
    {"Cos", NUMERICS(BOUNDS, .exact = INPUT_BIT(0))},
    {"Div", NUMERICS(DIVIDES)},
    {"Exp", NUMERICS(GROWS)},
    {"Floor", NUMERICS(.exact = INPUT_BIT(0))},
    {"IsInf", NUMERICS(.exact = INPUT_BIT(0))},
    {"Log", NUMERICS(LOGARITHM, .exact = INPUT_BIT(0))},
    {"Mod", NUMERICS(.exact = INPUT_BIT(0) | INPUT_BIT(1))},
    {"Mul", NUMERICS(.decide = product_numerics)},
    {"Pow", NUMERICS(.decide = power_numerics)},
    {"Reciprocal", NUMERICS(INVERTS)},
    {"Round", NUMERICS(.exact = INPUT_BIT(0))},
    {"Sign", NUMERICS(BOUNDS)},
    {"Sin", NUMERICS(BOUNDS, .exact = INPUT_BIT(0))},
    {"Sqrt", NUMERICS(ROOT)},
    {"Tan", NUMERICS(.exact = INPUT_BIT(0))},
};

const Family elementwise_precision = FAMILY(ONNX_DOMAIN, rows);
