// Arithmetic, comparison and logic between opsets.
#include "mapping/opsets/numbers.h"

#include <float.h>
#include <math.h>

// Before opset 7, B lines up with A from `axis` on. NumPy lines it up with the last axis.
static Value *broadcast_like_numpy(Builder *b, Site *s) {
    Shape first = input_shape(s, 0), second = input_shape(s, 1);
    drop_attr(b, "broadcast");
    drop_attr(b, "axis");
    if (!attr_int(s, "broadcast") || !has_attr(s, "axis") || dim_is(shape_elements(second), 1))
        return NULL;
    if (!first.ranked || !second.ranked)
        return refuse(b, "the ranks of its inputs are not known");
    int64_t axis = attr_int(s, "axis") + (attr_int(s, "axis") < 0 ? first.rank : 0);
    set_input(b, 1, unsqueeze(b, input_value(s, 1), axis_range(b, second.rank, first.rank - axis)));
    return NULL;
}

static Value *lower_is_nan(Builder *b, Site *s) {
    Value *x = working_input(b, 0);
    if (target_has(b, "IsNaN") && x != input_value(s, 0))
        return EMIT(b, "IsNaN", x);
    return EMIT(b, "Not", EMIT(b, "Or", with_number(b, "Less", x, INFINITY), with_number(b, "Greater", x, -INFINITY)));
}

static Value *lower_is_inf(Builder *b, Site *s) {
    Value *x = working_input(b, 0);
    double largest = value_element(b, x) == ELEMENT_DOUBLE ? DBL_MAX : FLT_MAX;
    Value *above = with_number(b, "Greater", x, attr_int(s, "detect_positive") ? largest : INFINITY);
    return attr_int(s, "detect_negative") ? EMIT(b, "Or", above, with_number(b, "Less", x, -largest)) : above;
}

static Value *or_nan(Builder *b, Value *condition, size_t index) {
    double number;
    if (input_real(b->site, index, &number) && !isnan(number))
        return condition;
    return EMIT(b, "Or", condition, EMIT(b, "IsNaN", input_value(b->site, index)));
}

static Value *lower_equal(Builder *b, Site *s) {
    Value *x = input_value(s, 0), *y = input_value(s, 1);
    Element element = input_element(s, 0);
    if (element == ELEMENT_STRING)
        return refuse(b, "no operator compares strings before opset 19");
    if (element != ELEMENT_INT64 && !element_is_float(element))
        return EMIT(b, "Equal", cast_to(b, x, ELEMENT_INT64), cast_to(b, y, ELEMENT_INT64));
    Value *differs = EMIT(b, "Or", EMIT(b, "Less", x, y), EMIT(b, "Greater", x, y));
    return EMIT(b, "Not", element == ELEMENT_INT64 ? differs : or_nan(b, or_nan(b, differs, 0), 1));
}

// The upper and lower 32 bits, each of which a double holds.
static void split_into_doubles(Builder *b, Value *x, Value *halves[2]) {
    Value *upper = with_number(b, "Mul", with_number(b, "Div", x, 0x1p32), 0x1p32);
    halves[0] = cast_to(b, upper, ELEMENT_DOUBLE);
    halves[1] = cast_to(b, EMIT(b, "Sub", x, upper), ELEMENT_DOUBLE);
}

static Value *order_as_floats(Builder *b, Site *s) {
    Element element = input_element(s, 0);
    if (!element_is_integer(element))
        return NULL;
    if (bits_of(element) <= 32) {
        for (size_t i = 0; i < 2; i++)
            set_input(b, i, as_exact_float(b, input_value(s, i)));
        return NULL;
    }
    // x < y exactly if upper(x) - upper(y) < lower(y) - lower(x), and neither difference is rounded.
    Value *x[2], *y[2];
    split_into_doubles(b, input_value(s, 0), x);
    split_into_doubles(b, input_value(s, 1), y);
    set_input(b, 0, EMIT(b, "Sub", x[0], y[0]));
    set_input(b, 1, EMIT(b, "Sub", y[1], x[1]));
    return NULL;
}

static Value *lower_or_equal(Builder *b, Site *s) {
    Value *x = working_input(b, 0), *y = working_input(b, 1);
    bool greater = same_text(s->node->op_type, "GreaterOrEqual");
    // Negating the opposite would be true for a NaN.
    if (element_is_integer(input_element(s, 0)))
        return EMIT(b, "Not", EMIT(b, greater ? "Less" : "Greater", x, y));
    Value *strictly = EMIT(b, greater ? "Greater" : "Less", x, y);
    return EMIT(b, "Or", strictly, EMIT(b, "Equal", x, y));
}

static Value *negated(Builder *b, Value *flags) {
    return is_made_by(flags, "Not") ? flags->producer->inputs.items[0] : EMIT(b, "Not", flags);
}

// Anything to the power of 0 is 1, so a NaN or an infinity that is not chosen leaves no trace.
static Value *lower_where(Builder *b, Site *s) {
    Value *condition = input_value(s, 0), *x = working_input(b, 1), *y = working_input(b, 2);
    Element element = value_element(b, x);
    Value *opposite = negated(b, condition);
    if (element == ELEMENT_BOOL)
        return EMIT(b, "Or", EMIT(b, "And", condition, x), EMIT(b, "And", opposite, y));
    bool floats = element_is_float(element);
    if (!floats && !element_is_integer(element))
        return refuse(b, "no older operator chooses between elements of %s", element_name(element));
    Element carrier = floats || element == ELEMENT_INT32 ? element : ELEMENT_INT64;
    Value *first = EMIT(b, floats ? "Pow" : "Mul", cast_to(b, x, carrier), cast_to(b, condition, carrier));
    Value *second = EMIT(b, floats ? "Pow" : "Mul", cast_to(b, y, carrier), cast_to(b, opposite, carrier));
    return as_result(b, EMIT(b, floats ? "Mul" : "Add", first, second));
}

static bool inputs_share_a_shape(const Site *s) {
    for (size_t i = 1; i < input_count(s); i++)
        if (input_value(s, i) != input_value(s, 0) &&
            !(input_shape(s, 0).ranked && shape_same(input_shape(s, 0), input_shape(s, i))))
            return false;
    return true;
}

static Value *with_inputs_of_one_shape(Builder *b, Site *s) {
    if (inputs_share_a_shape(s) || element_is_integer(input_element(s, 0)))
        return NULL;
    Value *ones = ones_like(b, input_value(s, 0));
    for (size_t i = 1; i < input_count(s); i++)
        ones = EMIT(b, "Mul", ones, ones_like(b, input_value(s, i)));
    for (size_t i = 0; i < input_count(s); i++)
        set_input(b, i, EMIT(b, "Mul", input_value(s, i), ones));
    return NULL;
}

static Value *lower_sum(Builder *b, Site *s) {
    Value *total = working_input(b, 0);
    for (size_t i = 1; i < input_count(s); i++)
        total = EMIT(b, "Add", total, working_input(b, i));
    bool averages = same_text(s->node->op_type, "Mean");
    return as_result(b, averages ? with_number(b, "Div", total, (double)input_count(s)) : total);
}

static Value *sum_without_broadcasting(Builder *b, Site *s) {
    return inputs_share_a_shape(s) ? NULL : lower_sum(b, s);
}

static Value *lower_extreme(Builder *b, Site *s) {
    if (!element_is_integer(input_element(s, 0)))
        return refuse(b, "there is no older form of it for %s", input_label(s, 0));
    const char *beats = same_text(s->node->op_type, "Max") ? "Greater" : "Less";
    Value *best = input_value(s, 0);
    for (size_t i = 1; i < input_count(s); i++)
        best = where_of(b, EMIT(b, beats, best, input_value(s, i)), best, input_value(s, i));
    return best;
}

static Value *clip_bound(Builder *b, Site *s, size_t index, const char *name) {
    // A bound of shape [1] would broadcast a scalar to its rank.
    if (s->version >= 11)
        return has_input(s, index) ? as_scalar(b, input_value(s, index)) : NULL;
    return attr(s, name) ? scalar_like(b, input_value(s, 0), attr_float(s, name)) : NULL;
}

static Value *lower_clip(Builder *b, Site *s) {
    Value *x = input_value(s, 0), *low = clip_bound(b, s, 1, "min"), *high = clip_bound(b, s, 2, "max");
    x = low ? EMIT(b, "Max", x, low) : x;
    return high ? EMIT(b, "Min", x, high) : x;
}

// Opset 6 alone has default bounds that a double can exceed: the largest floats.
static Value *clip_with_default_bounds(Builder *b, Site *s) {
    drop_attr(b, "consumed_inputs");
    if (input_element(s, 0) != ELEMENT_DOUBLE)
        return NULL;
    set_attr(b, FLOAT_ATTR("min", attr_float_or(s, "min", -INFINITY)));
    set_attr(b, FLOAT_ATTR("max", attr_float_or(s, "max", INFINITY)));
    return NULL;
}

// ONNX Runtime's older kernels take no doubles.
static Value *clip_without_doubles(Builder *b, Site *s) {
    return input_element(s, 0) == ELEMENT_DOUBLE ? lower_clip(b, s) : NULL;
}

static Value *clip_by_attributes(Builder *b, Site *s) {
    double low, high;
    bool crossed = input_real(s, 1, &low) && input_real(s, 2, &high) && low > high;
    return crossed ? lower_clip(b, s) : clip_without_doubles(b, s);
}

static Value *whole_power(Builder *b, Value *x, int exponent) {
    if (exponent < 2)
        return exponent ? x : ones_like(b, x);
    Value *root = whole_power(b, x, exponent / 2), *square = EMIT(b, "Mul", root, root);
    return exponent % 2 ? EMIT(b, "Mul", square, x) : square;
}

// Runtimes raise integers to a power in double too.
static Value *lower_pow(Builder *b, Site *s) {
    if (input_element(s, 0) == input_element(s, 1) && element_is_float(input_element(s, 0)))
        return refuse(b, "there is no older form of it for %s", input_label(s, 0));
    Value *x = working_input(b, 0);
    double power;
    bool known = input_real(s, 1, &power) && input_shape(s, 1).ranked && !input_shape(s, 1).rank;
    if (known && element_is_integer(input_element(s, 0)) && power >= 0 && power < 64 && power == floor(power))
        return whole_power(b, x, (int)power);
    bool fits_float = known ? fabs(power) <= FLT_MAX && (float)power == power
                            : bits_of(input_element(s, 1)) < 32 || input_element(s, 1) == ELEMENT_FLOAT;
    Element common = fits_float && value_element(b, x) == ELEMENT_FLOAT ? ELEMENT_FLOAT : ELEMENT_DOUBLE;
    Value *exponent =
        known && fabs(power) < 0x1p53 ? const_scalar(b, common, power) : cast_to(b, input_value(s, 1), common);
    return as_result(b, EMIT(b, "Pow", cast_to(b, x, common), exponent));
}

// Long division in double, so few bits at a time that nothing is rounded.
static Value *float_remainder(Builder *b, Site *s) {
    enum { BITS_A_STEP = 28, STEPS_FOR_FLOAT16 = 2, STEPS_FOR_FLOAT = 10 };
    if (input_element(s, 0) == ELEMENT_DOUBLE)
        return refuse(b, "no older operators give the remainder of doubles without rounding");
    Value *x = cast_to(b, input_value(s, 0), ELEMENT_DOUBLE), *rest = EMIT(b, "Abs", x);
    Value *divisor = with_number(b, "Min", EMIT(b, "Abs", cast_to(b, input_value(s, 1), ELEMENT_DOUBLE)), 0x1p128);
    for (int step = input_element(s, 0) == ELEMENT_FLOAT16 ? STEPS_FOR_FLOAT16 : STEPS_FOR_FLOAT; step--;) {
        Value *unit = step ? with_number(b, "Mul", divisor, ldexp(1, step * BITS_A_STEP)) : divisor;
        rest = EMIT(b, "Sub", rest, EMIT(b, "Mul", EMIT(b, "Floor", EMIT(b, "Div", rest, unit)), unit));
    }
    return as_result(b, EMIT(b, "Mul", rest, EMIT(b, "Sign", x)));
}

static Value *lower_mod(Builder *b, Site *s) {
    Element element = input_element(s, 0);
    if (element_is_float(element))
        return float_remainder(b, s);
    Element carrier = bits_of(element) < 32 ? ELEMENT_INT32 : element;
    Value *x = cast_to(b, input_value(s, 0), carrier), *y = cast_to(b, input_value(s, 1), carrier);
    Value *rest = EMIT(b, "Sub", x, EMIT(b, "Mul", EMIT(b, "Div", x, y), y));
    if (attr_int(s, "fmod") || is_unsigned(element))
        return as_result(b, rest);
    // Rounding to float keeps a sign.
    Value *product = EMIT(b, "Mul", cast_to(b, rest, ELEMENT_FLOAT), cast_to(b, y, ELEMENT_FLOAT));
    Value *signs_differ = cast_to(b, with_number(b, "Less", product, 0), carrier);
    return as_result(b, EMIT(b, "Add", rest, EMIT(b, "Mul", signs_differ, y)));
}

// Halves go to the even neighbour.
static Value *lower_round(Builder *b, Site *s) {
    (void)s;
    Value *x = working_input(b, 0), *below = EMIT(b, "Floor", x), *fraction = EMIT(b, "Sub", x, below);
    Value *half = with_number(b, "Mul", below, 0.5), *odd = EMIT(b, "Greater", half, EMIT(b, "Floor", half));
    Value *tie_goes_up = EMIT(b, "And", odd, EMIT(b, "Not", with_number(b, "Less", fraction, 0.5)));
    Value *up = EMIT(b, "Or", with_number(b, "Greater", fraction, 0.5), tie_goes_up);
    return as_result(b, EMIT(b, "Add", below, cast_to(b, up, value_element(b, x))));
}

static Value *lower_sign(Builder *b, Site *s) {
    bool floats = element_is_float(input_element(s, 0));
    Value *x = floats ? working_input(b, 0) : cast_to(b, input_value(s, 0), ELEMENT_FLOAT);
    Value *positive = cast_to(b, with_number(b, "Greater", x, 0), value_element(b, x));
    Value *sign = EMIT(b, "Sub", positive, cast_to(b, with_number(b, "Less", x, 0), value_element(b, x)));
    return as_result(b, floats ? EMIT(b, "Where", EMIT(b, "IsNaN", x), x, sign) : sign);
}

// A sequence is copied by appending a tensor and taking it off again.
static Value *lower_identity(Builder *b, Site *s) {
    Value *x = input_value(s, 0);
    if (input_fact(s, 0)->type.kind != TYPE_SEQUENCE)
        return refuse(b, "its older form does not take %s", input_label(s, 0));
    return EMIT(b, "SequenceErase", EMIT(b, "SequenceInsert", x, scalar_like(b, x, 0)));
}

static Value *dropout_without_is_test(Builder *b, Site *s) {
    drop_attr(b, "is_test");
    if (attr_int(s, "is_test") || attr_float(s, "ratio") == 0)
        return NULL;
    Value *ratio = const_scalar(b, ELEMENT_FLOAT, attr_float(s, "ratio"));
    Values outputs = emit(b, (NodeSpec){"Dropout", VALUES(input_value(s, 0), ratio, const_scalar(b, ELEMENT_BOOL, 1)),
                                        .output_count = has_output(s, 1) ? 2 : 1});
    if (has_output(s, 1))
        give(b, 1, as_result(b, outputs.items[1]));
    return outputs.items[0];
}

static Value *dropout_with_same_mask_type(Builder *b, Site *s) {
    if (has_output(s, 1))
        give(b, 1, cast_to(b, emit_step(b).items[1], output_element(s, 1)));
    return NULL;
}

// Before opset 12, the mask is undefined outside training.
static Value *dropout_without_training(Builder *b, Site *s) {
    double ratio;
    bool has_ratio = input_real(s, 1, &ratio);
    if (has_input(s, 2) && !dim_is(input_dim(s, 2), 0) && !(has_ratio && ratio == 0))
        return refuse(b, "it may run in training mode, which opsets 7 to 11 cannot ask for");
    drop_attr(b, "seed");
    set_input(b, 1, NULL);
    set_input(b, 2, NULL);
    if (has_ratio && ratio >= 0 && ratio < 1)
        set_attr(b, FLOAT_ATTR("ratio", (float)ratio));
    if (has_output(s, 1))
        give(b, 1, cast_to(b, ones_like(b, working_input(b, 0)), ELEMENT_BOOL));
    return NULL;
}

#define GAINS_NUMPY_BROADCASTING(name)                                                                                 \
    { name, .since = 7, .up = broadcast_like_numpy }
#define ARITHMETIC(name) {name, .widening = WIDEN_INTEGERS}, LOSES_CONSUMED_INPUTS(name), GAINS_NUMPY_BROADCASTING(name)
#define ORDERING(name)                                                                                                 \
    GAINS_NUMPY_BROADCASTING(name), {                                                                                  \
        name, .since = 9, .down = order_as_floats                                                                      \
    }
#define VARIADIC(name, lowering, to_one_shape)                                                                         \
    {name, .lower = (lowering)}, LOSES_CONSUMED_INPUTS(name), {                                                        \
        name, .since = 8, .down = (to_one_shape)                                                                       \
    }

static const OpDef rows[] = {
    LOSES_CONSUMED_INPUTS("Abs"),
    ARITHMETIC("Add"),
    GAINS_NUMPY_BROADCASTING("And"),
    LOSES_CONSUMED_INPUTS("Ceil"),
    {"Clip", .lower = lower_clip},
    {"Clip", .since = 6, .up = clip_with_default_bounds},
    {"Clip", .since = 11, .up = clip_with_default_bounds, .down = clip_by_attributes},
    {"Clip", .since = 12, .down = clip_without_doubles},
    ARITHMETIC("Div"),
    LOSES_CONSUMED_INPUTS("Dropout"),
    {"Dropout", .since = 7, .up = dropout_without_is_test},
    {"Dropout", .since = 10, .up = dropout_with_same_mask_type, .down = dropout_with_same_mask_type},
    {"Dropout", .since = 12, .down = dropout_without_training},
    {"Equal", .widening = WIDEN_INTEGERS, .lower = lower_equal},
    GAINS_NUMPY_BROADCASTING("Equal"),
    LOSES_CONSUMED_INPUTS("Exp"),
    LOSES_CONSUMED_INPUTS("Floor"),
    ORDERING("Greater"),
    {"GreaterOrEqual", .lower = lower_or_equal},
    {"Identity", .lower = lower_identity},
    {"IsInf", .lower = lower_is_inf},
    {"IsNaN", .lower = lower_is_nan},
    ORDERING("Less"),
    {"LessOrEqual", .lower = lower_or_equal},
    LOSES_CONSUMED_INPUTS("Log"),
    VARIADIC("Max", lower_extreme, with_inputs_of_one_shape),
    VARIADIC("Mean", lower_sum, sum_without_broadcasting),
    VARIADIC("Min", lower_extreme, with_inputs_of_one_shape),
    {"Mod", .lower = lower_mod},
    ARITHMETIC("Mul"),
    LOSES_CONSUMED_INPUTS("Neg"),
    GAINS_NUMPY_BROADCASTING("Or"),
    GAINS_NUMPY_BROADCASTING("Pow"),
    {"Pow", .since = 12, .lower = lower_pow},
    LOSES_CONSUMED_INPUTS("Reciprocal"),
    {"Round", .lower = lower_round},
    {"Sign", .lower = lower_sign},
    LOSES_CONSUMED_INPUTS("Sqrt"),
    ARITHMETIC("Sub"),
    VARIADIC("Sum", lower_sum, sum_without_broadcasting),
    {"Where", .lower = lower_where},
    GAINS_NUMPY_BROADCASTING("Xor"),
};

const Family elementwise_opsets = FAMILY(ONNX_DOMAIN, rows);
