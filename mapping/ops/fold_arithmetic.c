#include "mapping/ops/fold_arithmetic.h"

#include "onnx/evaluate/fold.h"

#include <math.h>

// Gives one element of the result from the inputs' elements at its place.
typedef Number (*Formula)(const Fold *f, const Site *s, const Number *x);

static bool fold_elements(Fold *f, Site *s, Formula formula, size_t inputs) {
    // With an axis, the old form of broadcasting does not line shapes up at their ends.
    if (inputs > MAX_FOLDED_INPUTS || has_attr(s, "axis"))
        return false;
    Number x[MAX_FOLDED_INPUTS];
    size_t counts[MAX_FOLDED_INPUTS];
    for (size_t i = 0; i < inputs; i++) {
        x[i] = UNKNOWN_NUMBER;
        counts[i] = knows(f, i) ? static_count(input_shape(s, i)) : 0;
    }
    for (size_t position = 0; position < f->count; position++) {
        for (size_t i = 0; i < inputs; i++)
            if (counts[i] > 1 || (counts[i] && !position))
                x[i] = operand(
                    f, i, counts[i] == f->count ? position : broadcast_position(input_shape(s, i), f->shape, position));
        put(f, position, formula(f, s, x));
    }
    return true;
}

static bool fold_if_all_known(Fold *f, Site *s, Formula formula) {
    for (size_t i = 0; i < input_count(s); i++)
        if (has_input(s, i) && !knows(f, i))
            return false;
    return fold_elements(f, s, formula, input_count(s));
}

static bool fold_if_any_known(Fold *f, Site *s, Formula formula) {
    bool any = false;
    for (size_t i = 0; i < input_count(s); i++)
        any |= knows(f, i);
    return any && fold_elements(f, s, formula, input_count(s));
}

static bool fold_first(Fold *f, Site *s, Formula formula) {
    return knows(f, 0) && fold_elements(f, s, formula, 1);
}

// For a function whose last bits differ between libraries, which inference therefore leaves unknown.
static bool fold_rounding(Fold *f, Site *s, Formula formula) {
    return f->may_round && element_is_float(f->element) && fold_first(f, s, formula);
}

static Number chained(const Site *s, const Number *x, Number (*operation)(Number, Number)) {
    Number result = x[0];
    for (size_t i = 1; i < input_count(s); i++)
        result = operation(i > 1 ? number_as(result, output_element(s, 0)) : result, x[i]);
    return result;
}

static Number of_truth(Truth truth) {
    return truth == MAYBE ? UNKNOWN_NUMBER : whole_number(dim_of(truth == YES));
}

static Number compared(const Number *x, Relation relation) {
    return of_truth(number_compare(x[0], relation, x[1]));
}

static Number quotient(const Site *s, const Number *x) {
    return element_is_float(output_element(s, 0)) ? number_div(x[0], x[1])
                                                  : whole_number(truncated_quotient(x[0].top, x[1].top));
}

static Number rest(const Site *s, const Number *x) {
    if (x[0].is_real && x[1].is_real)
        return real_number(fmod(x[0].real, x[1].real));
    Dim a = number_dim(x[0]), b = number_dim(x[1]), zero = dim_of(0);
    if (!attr_int(s, "fmod") || (dim_proves(a, AT_LEAST, zero) && dim_proves(b, AT_LEAST, zero)))
        return whole_number(dim_mod(a, b));
    return whole_number(dim_sub(a, dim_mul(truncated_quotient(a, b), b)));
}

// Libraries differ in the last bit of a power that needs rounding.
static Number power(const Fold *f, const Site *s, const Number *x) {
    Number real_exponent = number_as(x[1], ELEMENT_DOUBLE);
    if (f->may_round && x[0].is_real && real_exponent.is_real)
        return real_number(pow(x[0].real, real_exponent.real));
    if (x[0].is_real && x[1].is_real && x[1].real == 0.5)
        return whole_number(number_dim(real_number(sqrt(x[0].real))));
    Dim exponent = number_dim(x[1]), base = number_dim(x[0]), result = dim_of(1);
    if (!dim_is_constant(exponent) || exponent.value < 0 || exponent.value > MAX_FOLDED_EXPONENT)
        return UNKNOWN_NUMBER;
    for (int64_t i = 0; i < exponent.value; i++)
        result = dim_mul(result, base);
    // Runtimes raise integers as floats too.
    Dim as_float = number_dim(number_as(whole_number(result), ELEMENT_FLOAT));
    bool fits = dim_same(number_dim(number_as(whole_number(result), output_element(s, 0))), result);
    return fits && dim_same(as_float, result) ? whole_number(result) : UNKNOWN_NUMBER;
}

static Number clipped(const Site *s, const Number *x) {
    // A bound that is left out is the greatest finite number, and not every runtime applies it.
    Number result = x[0].is_real && isinf(x[0].real) ? UNKNOWN_NUMBER : x[0];
    if (has_input(s, 1) || has_attr(s, "min"))
        result = number_max(result, has_input(s, 1) ? x[1] : real_number(attr_float(s, "min")));
    if (has_input(s, 2) || has_attr(s, "max"))
        result = number_min(result, has_input(s, 2) ? x[2] : real_number(attr_float(s, "max")));
    return result;
}

static Number chosen(const Number *x) {
    if (dim_is_constant(x[0].top))
        return x[0].top.value ? x[1] : x[2];
    return number_compare(x[1], EQUAL, x[2]) == YES && signbit(x[1].real) == signbit(x[2].real) ? x[1] : UNKNOWN_NUMBER;
}

// And is settled by a 0, and Or by a 1, whatever the other input is.
static Number settled_by(const Number *x, int64_t value) {
    if (dim_is(x[0].top, value) || dim_is(x[1].top, !value))
        return x[0];
    return dim_is(x[1].top, value) ? x[1] : UNKNOWN_NUMBER;
}

// A zero keeps its sign.
static Number rectified(Number x) {
    return x.is_real && x.real == 0 ? x : number_max(x, real_number(0));
}

static Number sign_of(const Number *x) {
    Number zero = real_number(0);
    if (number_compare(x[0], EQUAL, x[0]) == NO)
        return UNKNOWN_NUMBER;
    return number_sub(of_truth(number_compare(x[0], GREATER, zero)), of_truth(number_compare(x[0], LESS, zero)));
}

// Defines fold_NAME by a formula in the fold `f`, its site `s` and the input elements `x`.
#define FOLD(name, driver, formula)                                                                                    \
    static Number name##_formula(const Fold *f, const Site *s, const Number *x) {                                      \
        (void)f;                                                                                                       \
        (void)s;                                                                                                       \
        return formula;                                                                                                \
    }                                                                                                                  \
    bool fold_##name(Fold *f, Site *s) {                                                                               \
        return driver(f, s, name##_formula);                                                                           \
    }

FOLD(abs, fold_if_all_known, x[0].is_real ? real_number(fabs(x[0].real)) : number_max(x[0], number_neg(x[0])))
FOLD(add, fold_if_all_known, chained(s, x, number_add))
FOLD(and, fold_if_any_known, settled_by(x, 0))
FOLD(cast, fold_first, x[0])
FOLD(ceil, fold_if_all_known, number_ceil(x[0]))
FOLD(clip, fold_if_all_known, clipped(s, x))
FOLD(div, fold_if_all_known, quotient(s, x))
FOLD(equal, fold_if_all_known, compared(x, EQUAL))
FOLD(floor, fold_if_all_known, number_floor(x[0]))
FOLD(greater, fold_if_all_known, compared(x, GREATER))
FOLD(greater_or_equal, fold_if_all_known, compared(x, AT_LEAST))
FOLD(less, fold_if_all_known, compared(x, LESS))
FOLD(less_or_equal, fold_if_all_known, compared(x, AT_MOST))
FOLD(max, fold_if_all_known, chained(s, x, number_max))
FOLD(min, fold_if_all_known, chained(s, x, number_min))
FOLD(mod, fold_if_all_known, rest(s, x))
FOLD(mul, fold_if_all_known, number_mul(x[0], x[1]))
FOLD(neg, fold_if_all_known, number_neg(x[0]))
FOLD(not, fold_if_all_known, number_sub(whole_number(dim_of(1)), x[0]))
FOLD(or, fold_if_any_known, settled_by(x, 1))
FOLD(pow, fold_if_all_known, power(f, s, x))
FOLD(reciprocal, fold_if_all_known, number_div(real_number(1), x[0]))
FOLD(relu, fold_if_all_known, rectified(x[0]))
FOLD(round, fold_if_all_known, x[0].is_real ? real_number(nearbyint(x[0].real)) : whole_number(number_dim(x[0])))
FOLD(sign, fold_if_all_known, sign_of(x))
FOLD(sqrt, fold_if_all_known, x[0].is_real ? real_number(sqrt(x[0].real)) : UNKNOWN_NUMBER)
FOLD(sub, fold_if_all_known, number_sub(x[0], x[1]))
FOLD(where, fold_if_any_known, chosen(x))
FOLD(xor, fold_if_all_known, compared(x, NOT_EQUAL))

#define FOLD_FUNCTION(name, formula) FOLD(name, fold_rounding, x[0].is_real ? real_number(formula) : UNKNOWN_NUMBER)

FOLD_FUNCTION(cos, cos(x[0].real))
FOLD_FUNCTION(erf, erf(x[0].real))
FOLD_FUNCTION(exp, exp(x[0].real))
FOLD_FUNCTION(log, log(x[0].real))
FOLD_FUNCTION(sigmoid, 1 / (1 + exp(-x[0].real)))
FOLD_FUNCTION(sin, sin(x[0].real))
FOLD_FUNCTION(tanh, tanh(x[0].real))
