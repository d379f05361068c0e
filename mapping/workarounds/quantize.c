// Other forms of the quantizers, for targets.
#include "mapping/opsets/quantize.h"

static Value *by_formula(Builder *b, Value *x, Value *scale, Value *zero_point) {
    Value *y = EMIT(b, "Round", EMIT(b, "Div", x, scale));
    y = zero_point ? EMIT(b, "Add", y, cast_to(b, zero_point, ELEMENT_FLOAT)) : y;
    y = EMIT(b, "Clip", y, scalar_like(b, y, 0), scalar_like(b, y, UINT8_MAX));
    // The Floor changes nothing, but shows a target that the cast has nothing to round.
    return cast_to(b, EMIT(b, "Floor", y), ELEMENT_UINT8);
}

// A runtime that lacks this operator often keeps the results of QuantizeLinear in a form of its own.
static Value *in_arithmetic(Builder *b, Site *s) {
    return quantize_dynamically(b, s, by_formula);
}

static const OpDef rows[] = {
    {"DynamicQuantizeLinear", .workarounds = WORKAROUNDS(in_arithmetic)},
};

const Family quantize_workarounds = FAMILY(ONNX_DOMAIN, rows);
