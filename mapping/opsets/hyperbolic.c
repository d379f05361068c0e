// The hyperbolic functions and Erf, which came with opset 9. Formulas in double reach the precision of a float.
#include "mapping/opsets/numbers.h"

static Value *input_as_double(Builder *b, Site *s) {
    if (input_element(s, 0) == ELEMENT_DOUBLE)
        return refuse(b, "its formula in older operators is not precise enough for doubles");
    return cast_to(b, input_value(s, 0), ELEMENT_DOUBLE);
}

// Near 0 a formula's terms cancel, and a series takes its place.
static Value *near_zero(Builder *b, Value *x, double radius, Value *series, Value *formula) {
    return as_result(b, EMIT(b, "Where", with_number(b, "Less", EMIT(b, "Abs", x), radius), series, formula));
}

static Value *cosh_of(Builder *b, Value *x) {
    Value *growth = EMIT(b, "Exp", x);
    return with_number(b, "Mul", EMIT(b, "Add", growth, EMIT(b, "Reciprocal", growth)), 0.5);
}

static Value *lower_cosh(Builder *b, Site *s) {
    return as_result(b, cosh_of(b, input_as_double(b, s)));
}

static Value *lower_sinh(Builder *b, Site *s) {
    Value *x = input_as_double(b, s), *factor = cosh_of(b, x);
    return as_result(b, EMIT(b, "Mul", factor, EMIT(b, "Tanh", x)));
}

// log(x + sqrt(x * x + offset))
static Value *area_of(Builder *b, Value *x, double offset) {
    return EMIT(b, "Log", EMIT(b, "Add", x, EMIT(b, "Sqrt", with_number(b, "Add", EMIT(b, "Mul", x, x), offset))));
}

// Relu keeps the result a NaN for the most negative numbers, where the sum would round to 0.
static Value *lower_acosh(Builder *b, Site *s) {
    return as_result(b, area_of(b, EMIT(b, "Relu", input_as_double(b, s)), -1));
}

static Value *lower_asinh(Builder *b, Site *s) {
    Value *x = input_as_double(b, s), *area = area_of(b, EMIT(b, "Abs", x), 1);
    return near_zero(b, x, 1e-5, x, EMIT(b, "Mul", area, EMIT(b, "Sign", x)));
}

static Value *lower_atanh(Builder *b, Site *s) {
    Value *x = input_as_double(b, s), *sum = with_number(b, "Add", x, 1);
    Value *ratio = EMIT(b, "Div", sum, EMIT(b, "Sub", scalar_like(b, x, 1), x));
    return near_zero(b, x, 1e-5, x, with_number(b, "Mul", EMIT(b, "Log", ratio), 0.5));
}

// The highest power's coefficient comes first.
static Value *polynomial(Builder *b, Value *x, const double *coefficients, size_t count) {
    Value *total = scalar_like(b, x, coefficients[0]);
    for (size_t i = 1; i < count; i++)
        total = with_number(b, "Add", EMIT(b, "Mul", total, x), coefficients[i]);
    return total;
}

// Abramowitz and Stegun's formula 7.1.26, which is off by at most 1.5e-7.
static Value *lower_erf(Builder *b, Site *s) {
    static const double tail[] = {1.061405429, -1.453152027, 1.421413741, -0.284496736, 0.254829592};
    static const double taylor[] = {-1.0 / 1320, 1.0 / 216, -1.0 / 42, 1.0 / 10, -1.0 / 3, 1};
    const double slope_at_zero = 1.1283791670955126;
    if (element_is_integer(input_element(s, 0)))
        return as_result(b, EMIT(b, "Erf", cast_to(b, input_value(s, 0), ELEMENT_FLOAT)));
    Value *x = input_as_double(b, s), *square = EMIT(b, "Mul", x, x);
    Value *t = EMIT(b, "Reciprocal", with_number(b, "Add", with_number(b, "Mul", EMIT(b, "Abs", x), 0.3275911), 1));
    Value *rest = EMIT(b, "Mul", t, polynomial(b, t, tail, COUNT(tail)));
    Value *size = EMIT(b, "Sub", scalar_like(b, x, 1), EMIT(b, "Div", rest, EMIT(b, "Exp", square)));
    Value *formula = EMIT(b, "Mul", size, EMIT(b, "Sign", x));
    Value *series = EMIT(b, "Mul", x, polynomial(b, square, taylor, COUNT(taylor)));
    return near_zero(b, x, 0.5, with_number(b, "Mul", series, slope_at_zero), formula);
}

static const OpDef rows[] = {
    {"Acosh", .lower = lower_acosh}, {"Asinh", .lower = lower_asinh}, {"Atanh", .lower = lower_atanh},
    {"Cosh", .lower = lower_cosh},   {"Erf", .lower = lower_erf},     {"Sinh", .lower = lower_sinh},
};

const Family hyperbolic_opsets = FAMILY(ONNX_DOMAIN, rows);
