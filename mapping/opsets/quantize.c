// The quantizers between opsets. A step keeps the operator, which runtimes look for; a lowering spells out its formula.
#include "mapping/opsets/quantize.h"

#include <math.h>

enum { X, SCALE, ZERO_POINT };

// ONNX Runtime takes a list of scales before opset 13 too, along the axis that became the default.
static int64_t scaled_axis(Site *s) {
    return attr_int_or(s, "axis", 1);
}

static bool has_one_scale(Site *s) {
    Shape scale = input_shape(s, SCALE), x = input_shape(s, X);
    int64_t axis = scaled_axis(s);
    return (scale.ranked ? scale.rank <= 1 && dim_is(shape_elements(scale), 1) : s->version < 13) ||
           (x.ranked && (axis < -x.rank || axis >= x.rank));
}

// For each position along an axis of x, the block that it is in.
static Value *block_numbers(Builder *b, Site *s, int64_t axis) {
    int64_t block = attr_int(s, "block_size");
    Dim size = shape_dim(input_shape(s, X), axis);
    if (!dim_is_constant(size) || size.value < 0 || size.value > MAX_STORED_QUANTIZER_LIST)
        return EMIT(b, "Div", count_up_to(b, size_of(b, input_value(s, X), axis)), const_int(b, block));
    int64_t *numbers = NEW_ARRAY(b->arena, int64_t, (size_t)size.value);
    for (int64_t i = 0; i < size.value; i++)
        numbers[i] = i / block;
    return const_ints(b, (Ints){numbers, (size_t)size.value});
}

// A scale or zero point, in a shape that broadcasts against x.
static Value *spread(Builder *b, Site *s, Value *value) {
    int64_t axis = scaled_axis(s);
    if (has_one_scale(s))
        return value_shape(b, value).ranked && !value_shape(b, value).rank
                   ? value
                   : EMIT(b, "Reshape", value, const_ints(b, (Ints){0}));
    if (attr_int(s, "block_size") > 0)
        return EMIT_WITH(b, "Gather", ATTRS(INT_ATTR("axis", axis)), value, block_numbers(b, s, axis));
    int64_t after = axis < 0 ? -axis - 1 : rank_of(b, input_value(s, X)) - axis - 1;
    return after && rank_of(b, value) ? unsqueeze(b, value, axis_range(b, 1, 1 + after)) : value;
}

// A stored tensor of a narrow type, in the smallest type that every opset has. Anything else is given back.
static Value *in_old_type(Builder *b, Value *value) {
    Element element = value_element(b, value);
    const ElementInfo *info = element_info(element);
    Element old = info->class == CLASS_SIGNED     ? ELEMENT_INT8
                  : info->class == CLASS_UNSIGNED ? ELEMENT_UINT8
                  : element == ELEMENT_FLOAT8E8M0 ? ELEMENT_FLOAT
                                                  : ELEMENT_FLOAT16;
    Value *widened = widened_constant(b, value, old);
    return widened ? widened : value;
}

static Value *input_as(Builder *b, Site *s, size_t index, Element element) {
    return cast_to(b, in_old_type(b, input_value(s, index)), element);
}

static Value *without_axis(Builder *b, Site *s) {
    if (!has_one_scale(s))
        return refuse(b, "a scale for each slice came with opset 13");
    drop_attr(b, "axis");
    return NULL;
}

static void drop_idle_blocks(Builder *b, Site *s) {
    if (has_one_scale(s))
        drop_attr(b, "block_size");
}

static void widen_stored_integers(Builder *b, Site *s, int bits) {
    if (!element_is_integer(input_element(s, X)) || element_info(input_element(s, X))->bits != bits)
        return;
    set_input(b, X, in_old_type(b, input_value(s, X)));
    if (has_input(s, ZERO_POINT))
        set_input(b, ZERO_POINT, input_as(b, s, ZERO_POINT, value_element(b, b->inputs.items[X])));
}

static Value *dequantize_without_2_bits(Builder *b, Site *s) {
    widen_stored_integers(b, s, 2);
    return NULL;
}

static Value *dequantize_without_4_bits(Builder *b, Site *s) {
    drop_idle_blocks(b, s);
    widen_stored_integers(b, s, 4);
    return NULL;
}

static Value *without_exponent_scale(Builder *b, Site *s) {
    if (input_element(s, SCALE) == ELEMENT_FLOAT8E8M0)
        set_input(b, SCALE, input_as(b, s, SCALE, ELEMENT_FLOAT));
    return NULL;
}

static Value *dequantize_to_float_first(Builder *b, Site *s) {
    set_input(b, SCALE, cast_to(b, input_value(s, SCALE), ELEMENT_FLOAT));
    return cast_to(b, emit_step(b).items[0], output_element(s, 0));
}

static Value *dequantize_without_output_type(Builder *b, Site *s) {
    drop_attr(b, "output_dtype");
    bool differs = attr_int(s, "output_dtype") && output_element(s, 0) != input_element(s, SCALE);
    return differs ? dequantize_to_float_first(b, s) : NULL;
}

static Value *dequantize_without_16_bit_floats(Builder *b, Site *s) {
    return input_element(s, SCALE) == ELEMENT_FLOAT ? NULL : dequantize_to_float_first(b, s);
}

static Value *lower_dequantize(Builder *b, Site *s) {
    Value *x = input_as(b, s, X, ELEMENT_FLOAT);
    if (has_input(s, ZERO_POINT))
        x = EMIT(b, "Sub", x, spread(b, s, input_as(b, s, ZERO_POINT, ELEMENT_FLOAT)));
    return cast_to(b, EMIT(b, "Mul", x, spread(b, s, input_as(b, s, SCALE, ELEMENT_FLOAT))), output_element(s, 0));
}

// The type that x and the scale are brought to before the division.
static Element division_type(Site *s) {
    Element type = attr_int(s, "precision") ? element_of_code(attr_int(s, "precision")) : input_element(s, SCALE);
    return type == ELEMENT_INT32 || type == ELEMENT_FLOAT8E8M0 ? ELEMENT_FLOAT : type;
}

static void divide_in(Builder *b, Site *s, Element element) {
    set_input(b, X, cast_to(b, input_value(s, X), element));
    set_input(b, SCALE, cast_to(b, input_value(s, SCALE), element));
}

// At opsets 19 to 22, x has the type of the scale.
static Value *quantize_integers_as_floats(Builder *b, Site *s) {
    // One whose type is not known may be int32, and a cast leaves a float as it is.
    if (input_element(s, X) != ELEMENT_FLOAT)
        divide_in(b, s, ELEMENT_FLOAT);
    return NULL;
}

static Value *quantize_without_precision(Builder *b, Site *s) {
    drop_attr(b, "precision");
    if (attr_int(s, "precision") || input_element(s, X) != input_element(s, SCALE))
        divide_in(b, s, division_type(s));
    return NULL;
}

static Value *quantize_only_floats(Builder *b, Site *s) {
    drop_attr(b, "saturate");
    if (division_type(s) != ELEMENT_FLOAT)
        return refuse(b, "a division in 16 bits came with opset 19");
    divide_in(b, s, ELEMENT_FLOAT);
    return NULL;
}

static Value *zeros_like_scale(Builder *b, Site *s, Element element) {
    Shape scale = input_shape(s, SCALE);
    Dim count = shape_elements(scale);
    Element stored = element == ELEMENT_INT8 ? element : ELEMENT_FLOAT;
    if (scale.rank > 1 || !dim_is_constant(count) || count.value < 0 || count.value > MAX_STORED_QUANTIZER_LIST)
        return cast_to(b, EMIT(b, "ConstantOfShape", EMIT(b, "Shape", input_value(s, SCALE))), element);
    Ints dims = {&count.value, (size_t)scale.rank};
    return cast_to(b, const_integers(b, stored, dims, NEW_ARRAY(b->arena, int64_t, (size_t)count.value)), element);
}

static Value *quantize_without_output_type(Builder *b, Site *s) {
    drop_idle_blocks(b, s);
    drop_attr(b, "output_dtype");
    if (!has_input(s, ZERO_POINT) && output_element(s, 0) != ELEMENT_UINT8)
        set_input(b, ZERO_POINT, zeros_like_scale(b, s, output_element(s, 0)));
    return NULL;
}

static Value *saturated(Builder *b, Value *y, Element element) {
    double span = ldexp(1, element_info(element)->bits);
    double lowest = element_info(element)->class == CLASS_SIGNED ? -span / 2 : 0;
    return cast_to(b, EMIT(b, "Clip", y, scalar_like(b, y, lowest), scalar_like(b, y, lowest + span - 1)), element);
}

static Value *lower_quantize(Builder *b, Site *s) {
    Element to = output_element(s, 0), stated = division_type(s);
    Element real = stated == ELEMENT_DOUBLE ? stated : ELEMENT_FLOAT;
    Value *x = cast_to(b, cast_to(b, input_value(s, X), stated), real);
    Value *y = EMIT(b, "Div", x, spread(b, s, cast_to(b, input_as(b, s, SCALE, stated), real)));
    y = cast_to(b, cast_to(b, y, stated), real);
    if (element_is_integer(to))
        y = EMIT(b, "Round", y);
    if (has_input(s, ZERO_POINT))
        y = EMIT(b, "Add", y, spread(b, s, input_as(b, s, ZERO_POINT, real)));
    if (element_is_integer(to))
        return saturated(b, y, to);
    return EMIT_WITH(b, "Cast", ATTRS(INT_ATTR("to", to), INT_ATTR("saturate", attr_int_or(s, "saturate", 1))), y);
}

Value *quantize_dynamically(Builder *b, Site *s, Quantizer quantizer) {
    Value *x = input_value(s, X), *zero = const_scalar(b, ELEMENT_FLOAT, 0);
    Value *lowest = EMIT(b, "Min", EMIT_WITH(b, "ReduceMin", ATTRS(INT_ATTR("keepdims", 0)), x), zero);
    Value *highest = EMIT(b, "Max", EMIT_WITH(b, "ReduceMax", ATTRS(INT_ATTR("keepdims", 0)), x), zero);
    Value *range = EMIT(b, "Sub", highest, lowest);
    // Nothing but zeros gets a scale of 1, as in ONNX Runtime.
    Value *is_flat =
        EMIT(b, "Sub", scalar_like(b, range, 1), cast_to(b, EMIT(b, "Greater", range, zero), ELEMENT_FLOAT));
    Value *scale = EMIT(b, "Add", EMIT(b, "Div", range, const_scalar(b, ELEMENT_FLOAT, UINT8_MAX)), is_flat);
    Value *zero_point = quantizer(b, EMIT(b, "Neg", lowest), scale, NULL);
    give(b, 1, scale);
    give(b, 2, zero_point);
    return quantizer(b, x, scale, zero_point);
}

static Value *by_operator(Builder *b, Value *x, Value *scale, Value *zero_point) {
    return EMIT(b, "QuantizeLinear", x, scale, zero_point ? zero_point : const_scalar(b, ELEMENT_UINT8, 0));
}

static Value *lower_dynamic_quantize(Builder *b, Site *s) {
    return quantize_dynamically(b, s, by_operator);
}

static const OpDef rows[] = {
    {"DequantizeLinear", .widening = WIDEN_NOTHING, .lower = lower_dequantize},
    {"DequantizeLinear", .since = 13, .down = without_axis},
    {"DequantizeLinear", .since = 19, .down = dequantize_without_16_bit_floats},
    {"DequantizeLinear", .since = 21, .down = dequantize_without_4_bits},
    {"DequantizeLinear", .since = 23, .down = dequantize_without_output_type},
    {"DequantizeLinear", .since = 24, .down = without_exponent_scale},
    {"DequantizeLinear", .since = 25, .down = dequantize_without_2_bits},
    {"DynamicQuantizeLinear", .widening = WIDEN_NOTHING, .lower = lower_dynamic_quantize},
    {"QuantizeLinear", .widening = WIDEN_NOTHING, .lower = lower_quantize},
    {"QuantizeLinear", .since = 13, .down = without_axis},
    {"QuantizeLinear", .since = 19, .up = quantize_integers_as_floats, .down = quantize_only_floats},
    {"QuantizeLinear", .since = 21, .down = quantize_without_output_type},
    {"QuantizeLinear", .since = 23, .down = quantize_without_precision},
    {"QuantizeLinear", .since = 24, .down = without_exponent_scale},
};

const Family quantize_opsets = FAMILY(ONNX_DOMAIN, rows);
