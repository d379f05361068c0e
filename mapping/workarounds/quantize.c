// Other forms of the quantizers, for targets.
#include "mapping/opsets/quantize.h"
#include "mapping/opsets/emit.h"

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

// With one scale for all elements, the parts of a Concat may be quantized before they are joined.
static Value *part_by_part(Builder *b, Site *s) {
    Site joint;
    Element element = output_element(s, 0);
    if (!is_result_of(b, input_value(s, 0), "Concat", &joint) || !input_shape(s, 1).ranked || input_shape(s, 1).rank ||
        (element != ELEMENT_INT8 && element != ELEMENT_UINT8))
        return NULL;
    ValueList parts = {0};
    for (size_t i = 0; i < input_count(&joint); i++) {
        Value *operands[] = {input_value(&joint, i), input_value(s, 1), input_value(s, 2)};
        PUSH(b->arena, parts, emit_like(b, s, (Values){operands, input_count(s)}).items[0]);
    }
    return concat(b, attr_int(&joint, "axis"), (Values){parts.items, parts.count});
}

static const OpDef rows[] = {
    {"DynamicQuantizeLinear", .workarounds = WORKAROUNDS(in_arithmetic)},
    {"QuantizeLinear", .workarounds = WORKAROUNDS(part_by_part)},
};

const Family quantize_workarounds = FAMILY(ONNX_DOMAIN, rows);
