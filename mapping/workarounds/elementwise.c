// Other forms of arithmetic, comparison and logic, for targets.
#include "mapping/ops/extremes.h"
#include "mapping/opsets/numbers.h"
#include "mapping/workarounds/forms.h"

// An input of truth values, as 1 and 0.
static Value *as_numbers(Builder *b, Site *s, size_t index) {
    return stored_if_known(b, cast_to(b, input_value(s, index), ELEMENT_FLOAT));
}

static Value *count_of_truths(Builder *b, Site *s) {
    return EMIT(b, "Add", as_numbers(b, s, 0), as_numbers(b, s, 1));
}

static Value *and_by_counting(Builder *b, Site *s) {
    return with_number(b, "Greater", count_of_truths(b, s), 1.5);
}

static Value *or_by_counting(Builder *b, Site *s) {
    return with_number(b, "Greater", count_of_truths(b, s), 0.5);
}

static Value *xor_by_counting(Builder *b, Site *s) {
    return with_number(b, "Equal", count_of_truths(b, s), 1);
}

static Value *not_by_comparing(Builder *b, Site *s) {
    return with_number(b, "Less", as_numbers(b, s, 0), 0.5);
}

static Value *unequal_to_itself(Builder *b, Site *s) {
    (void)s;
    Value *x = working_input(b, 0);
    return EMIT(b, "Not", EMIT(b, "Equal", x, x));
}

// For a target that stores no truth values.
static Value *with_compared_condition(Builder *b, Site *s) {
    if (computed_constant(b, input_value(s, 0)))
        set_input(b, 0, with_number(b, "Greater", raised(b, as_numbers(b, s, 0), output_shape(s, 0).rank), 0.5));
    return NULL;
}

static Value *where_on_numbers(Builder *b, Site *s) {
    if (input_element(s, 1) != ELEMENT_BOOL)
        return NULL;
    return with_number(b, "Greater", EMIT(b, "Where", input_value(s, 0), as_numbers(b, s, 1), as_numbers(b, s, 2)),
                       0.5);
}

// Whether it holds positions along an axis that fits int32.
static bool is_short_position(Builder *b, const Value *value) {
    Site maker;
    bool is_position = is_result_of(b, value, "ArgMax", &maker) || is_result_of(b, value, "ArgMin", &maker) ||
                       (is_result_of(b, value, "TopK", &maker) && value == value_at(maker.node->outputs, 1));
    return is_position && fits_int32(shape_dim(input_shape(&maker, 0), attr_int(&maker, "axis")));
}

static bool holds_int32(const Site *s, size_t index) {
    Extremes extremes = input_extremes(s, index);
    return bits_of(input_element(s, index)) <= 32 || (dim_proves(extremes.least, AT_LEAST, dim_of(INT32_MIN)) &&
                                                      dim_proves(extremes.greatest, AT_MOST, dim_of(INT32_MAX)));
}

// With twice the dividend's digits or more, no quotient is rounded to a whole number that it falls short of.
static Value *quotient_of_floats(Builder *b, Site *s) {
    if (!element_is_integer(input_element(s, 0)) || !(holds_int32(s, 0) || is_short_position(b, input_value(s, 0))))
        return NULL;
    Element carrier = bits_of(input_element(s, 0)) < 32 ? ELEMENT_FLOAT : ELEMENT_DOUBLE;
    Value *x = stored_if_known(b, cast_to(b, input_value(s, 0), carrier));
    return as_result(b, EMIT(b, "Div", x, stored_if_known(b, cast_to(b, input_value(s, 1), carrier))));
}

static Value *in_pairs(Builder *b, Site *s) {
    Value *result = input_count(s) > 2 ? input_value(s, 0) : NULL;
    for (size_t i = 1; result && i < input_count(s); i++)
        result = EMIT(b, s->node->op_type, result, input_value(s, i));
    return result;
}

// Outside training, Dropout passes its input on and masks nothing.
static Value *dropout_as_copy(Builder *b, Site *s) {
    double ratio;
    if (has_input(s, 2) && !dim_is(input_dim(s, 2), 0) && !(input_real(s, 1, &ratio) && ratio == 0))
        return NULL;
    if (has_output(s, 1))
        give(b, 1, cast_to(b, ones_like(b, working_input(b, 0)), output_element(s, 1)));
    return input_value(s, 0);
}

#define ARITHMETIC on_matrices, without_broadcasting, apart_from_operands
#define COMPARISON(name)                                                                                               \
    { name, .workarounds = WORKAROUNDS(on_matrices, without_broadcasting) }

static const OpDef rows[] = {
    ON_MATRICES("Abs"),
    ON_MATRICES("Acos"),
    {"Add", .workarounds = WORKAROUNDS(ARITHMETIC)},
    {"And", .workarounds = WORKAROUNDS(and_by_counting)},
    ON_MATRICES("Asin"),
    ON_MATRICES("Atan"),
    ON_MATRICES("Ceil"),
    ON_MATRICES("Clip"),
    ON_MATRICES("Cos"),
    {"Div", .workarounds = WORKAROUNDS(quotient_of_floats, ARITHMETIC)},
    {"Dropout", .workarounds = WORKAROUNDS(dropout_as_copy)},
    ON_MATRICES("Equal"),
    ON_MATRICES("Exp"),
    ON_MATRICES("Floor"),
    COMPARISON("Greater"),
    ON_MATRICES("GreaterOrEqual"),
    {"IsNaN", .workarounds = WORKAROUNDS(unequal_to_itself)},
    COMPARISON("Less"),
    ON_MATRICES("LessOrEqual"),
    {"Log", .workarounds = WORKAROUNDS(on_matrices, apart_from_operands)},
    {"Max", .workarounds = WORKAROUNDS(on_matrices, in_pairs, without_broadcasting)},
    ON_MATRICES("Mean"),
    {"Min", .workarounds = WORKAROUNDS(on_matrices, in_pairs, without_broadcasting)},
    ON_MATRICES("Mod"),
    {"Mul", .workarounds = WORKAROUNDS(ARITHMETIC)},
    ON_MATRICES("Neg"),
    {"Not", .workarounds = WORKAROUNDS(not_by_comparing)},
    {"Or", .workarounds = WORKAROUNDS(or_by_counting)},
    ON_MATRICES("Pow"),
    ON_MATRICES("Reciprocal"),
    ON_MATRICES("Round"),
    ON_MATRICES("Sign"),
    ON_MATRICES("Sin"),
    ON_MATRICES("Sqrt"),
    {"Sub", .workarounds = WORKAROUNDS(on_matrices, without_broadcasting)},
    ON_MATRICES("Sum"),
    ON_MATRICES("Tan"),
    {"Where", .workarounds = WORKAROUNDS(where_on_numbers, with_compared_condition, on_matrices)},
    {"Xor", .workarounds = WORKAROUNDS(xor_by_counting)},
};

const Family elementwise_workarounds = FAMILY(ONNX_DOMAIN, rows);
