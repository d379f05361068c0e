#include "onnx/evaluate/number.h"

#include "onnx/check/infer.h"
#include "onnx/dim/expr.h"

#include <float.h>
#include <math.h>

Number real_number(double real) {
    return (Number){.is_real = true, .real = real, .top = UNKNOWN_DIM, .bottom = 1};
}

static bool is_within(int64_t value, int64_t bound) {
    return value >= -bound && value <= bound;
}

static bool is_power_of_two(int64_t value) {
    return value > 0 && !(value & (value - 1));
}

static Number fraction(Dim top, int64_t bottom) {
    if (!dim_is_known(top) || bottom == 1)
        return whole_number(top);
    int64_t common = greatest_common_divisor(bottom, top.value % bottom);
    if (top.expr)
        common = greatest_common_divisor(common, common_factor(top));
    if (bottom / common > MAX_FLOAT_DENOMINATOR)
        return UNKNOWN_NUMBER;
    return (Number){.top = dim_div(top, dim_of(common)), .bottom = bottom / common};
}

static Number as_fraction(Number a) {
    if (!a.is_real)
        return a;
    double scaled = a.real * MAX_FLOAT_DENOMINATOR;
    return fabs(a.real) <= MAX_FLOAT_OFFSET && scaled == floor(scaled)
               ? fraction(dim_of((int64_t)scaled), MAX_FLOAT_DENOMINATOR)
               : UNKNOWN_NUMBER;
}

// Unknown if the runtime has rounded it, as the error could grow past a whole number.
static Number as_exact_fraction(Number a) {
    a = as_fraction(a);
    return is_power_of_two(a.bottom) ? a : UNKNOWN_NUMBER;
}

Dim number_dim(Number a) {
    if (a.is_real)
        return fabs(a.real) < 0x1p63 && a.real == floor(a.real) ? dim_of((int64_t)a.real) : UNKNOWN_DIM;
    return a.bottom == 1 ? a.top : UNKNOWN_DIM;
}

// Applies an operation that commutes with scaling.
static Number over_one_denominator(Number a, Number b, Dim (*operation)(Dim, Dim)) {
    a = as_exact_fraction(a);
    b = as_exact_fraction(b);
    int64_t bottom = a.bottom > b.bottom ? a.bottom : b.bottom;
    return fraction(operation(dim_times(a.top, bottom / a.bottom), dim_times(b.top, bottom / b.bottom)), bottom);
}

Number number_add(Number a, Number b) {
    return a.is_real && b.is_real ? real_number(a.real + b.real) : over_one_denominator(a, b, dim_add);
}

Number number_neg(Number a) {
    return a.is_real ? real_number(-a.real) : fraction(dim_times(a.top, -1), a.bottom);
}

Number number_sub(Number a, Number b) {
    return number_add(a, number_neg(b));
}

// What it makes of another float depends on that one's sign, and on whether it is finite.
static bool is_float_zero(Number a) {
    return a.is_real && a.real == 0;
}

Number number_mul(Number a, Number b) {
    if (a.is_real && b.is_real)
        return real_number(a.real * b.real);
    if (is_float_zero(a) || is_float_zero(b))
        return UNKNOWN_NUMBER;
    a = as_exact_fraction(a);
    b = as_exact_fraction(b);
    return fraction(dim_mul(a.top, b.top), a.bottom * b.bottom);
}

// A rounded dividend does no harm: where the quotient is whole, the dividend was exact.
Number number_div(Number a, Number b) {
    if (a.is_real && b.is_real)
        return real_number(a.real / b.real);
    if (is_float_zero(a))
        return UNKNOWN_NUMBER;
    a = as_fraction(a);
    b = as_exact_fraction(b);
    Dim top = dim_times(a.top, b.bottom);
    if (!dim_is_constant(b.top))
        return dim_is(dim_mod(top, b.top), 0) ? fraction(dim_div(top, b.top), a.bottom) : UNKNOWN_NUMBER;
    if (!b.top.value || !is_within(b.top.value, MAX_FLOAT_OFFSET))
        return UNKNOWN_NUMBER;
    int64_t sign = b.top.value < 0 ? -1 : 1;
    return fraction(dim_times(top, sign), a.bottom * b.top.value * sign);
}

// Runtimes differ on whether a NaN wins.
static Number extreme(Number a, Number b, double (*of_reals)(double, double), Dim (*of_dims)(Dim, Dim)) {
    if (!a.is_real || !b.is_real)
        return over_one_denominator(a, b, of_dims);
    return isunordered(a.real, b.real) ? UNKNOWN_NUMBER : real_number(of_reals(a.real, b.real));
}

Number number_min(Number a, Number b) {
    return extreme(a, b, fmin, dim_min);
}

Number number_max(Number a, Number b) {
    return extreme(a, b, fmax, dim_max);
}

Number number_floor(Number a) {
    return a.is_real ? real_number(floor(a.real)) : whole_number(dim_div(a.top, dim_of(a.bottom)));
}

Number number_ceil(Number a) {
    return a.is_real ? real_number(ceil(a.real)) : whole_number(dim_ceil_div(a.top, dim_of(a.bottom)));
}

Truth number_compare(Number a, Relation relation, Number b) {
    if (a.is_real && b.is_real && isunordered(a.real, b.real))
        return relation == NOT_EQUAL ? YES : NO;
    if (a.is_real && b.is_real)
        return dim_compare(dim_of((a.real > b.real) - (a.real < b.real)), relation, dim_of(0));
    a = as_exact_fraction(a);
    b = as_exact_fraction(b);
    return dim_compare(dim_times(a.top, b.bottom), relation, dim_times(b.top, a.bottom));
}

Dim truncated_quotient(Dim a, Dim b) {
    Dim zero = dim_of(0);
    if (dim_proves(b, LESS, zero))
        return dim_times(truncated_quotient(a, dim_times(b, -1)), -1);
    bool divisor_is_positive = dim_proves(b, AT_LEAST, zero);
    if ((divisor_is_positive && dim_proves(a, AT_LEAST, zero)) || dim_is(dim_mod(a, b), 0))
        return dim_div(a, b);
    if (!divisor_is_positive)
        return UNKNOWN_DIM;
    Dim above = dim_div(dim_max(a, zero), b), opposite = dim_times(a, -1);
    return dim_proves(opposite, LESS, b) ? above : dim_sub(above, dim_div(dim_max(opposite, zero), b));
}

static bool has_factors_within(Dim dim, int64_t bound) {
    if (dim.expr && dim_is_known(dim))
        EACH (term, dim.expr->terms)
            if (!is_within(term->factor, bound))
                return false;
    return true;
}

static Dim wrapped(Dim dim, Element element) {
    const ElementInfo *info = element_info(element);
    bool is_signed = info->class == CLASS_SIGNED;
    if (info->bits == 64)
        return is_signed || dim_proves(dim, AT_LEAST, dim_of(0)) ? dim : UNKNOWN_DIM;
    int64_t span = (int64_t)1 << info->bits, lowest = is_signed ? -span / 2 : 0;
    if (element == ELEMENT_INT32 && dim.expr && is_within(dim.value, MAX_FLOAT_OFFSET) &&
        has_factors_within(dim, MAX_FLOAT_OFFSET))
        return dim;
    return dim_plus(dim_mod(dim_plus(dim, -lowest), dim_of(span)), lowest);
}

static Number as_integer(Number a, Element element) {
    if (!a.is_real)
        return whole_number(wrapped(a.bottom == 1 ? a.top : truncated_quotient(a.top, dim_of(a.bottom)), element));
    // A float out of range has no defined result, and runtimes differ in how they round to the packed types.
    Dim whole = number_dim(element_info(element)->bits < 8 ? a : real_number(trunc(a.real)));
    return dim_same(whole, wrapped(whole, element)) ? whole_number(whole) : UNKNOWN_NUMBER;
}

static Number as_float(Number a, Element element) {
    if (!a.is_real && dim_is_constant(a.top) && is_within(a.top.value, (int64_t)1 << DBL_MANT_DIG))
        a = real_number((double)a.top.value / (double)a.bottom);
    bool is_wide = element == ELEMENT_FLOAT || element == ELEMENT_DOUBLE;
    if (!a.is_real)
        return is_wide && is_within(a.top.value, MAX_FLOAT_OFFSET) && has_factors_within(a.top, MAX_FLOAT_FACTOR)
                   ? a
                   : UNKNOWN_NUMBER;
    if (element == ELEMENT_DOUBLE)
        return a;
    if (element_info(element)->bits < 16 || (isfinite(a.real) && fabs(a.real) > FLT_MAX))
        return UNKNOWN_NUMBER;
    // Runtimes may compute half floats in full ones, so only what needs no rounding is sure.
    double rounded = decode_float(element, encode_float(element, a.real));
    return is_wide || !islessgreater(rounded, a.real) ? real_number(rounded) : UNKNOWN_NUMBER;
}

Number number_as(Number a, Element element) {
    if (element == ELEMENT_BOOL) {
        Truth truth = number_compare(a, NOT_EQUAL, real_number(0));
        return truth == MAYBE ? UNKNOWN_NUMBER : whole_number(dim_of(truth == YES));
    }
    if (element_is_integer(element))
        return as_integer(a, element);
    return element_is_float(element) ? as_float(a, element) : UNKNOWN_NUMBER;
}

bool input_has_numbers(const Site *s, size_t index) {
    return input_fact(s, index)->contents || input_fact(s, index)->tensor;
}

Number contents_number(const Contents *contents, Element element, size_t position) {
    if (!contents || position >= contents->count)
        return UNKNOWN_NUMBER;
    if (!contents->dims && !contents->ints)
        return contents->reals && element_is_float(element) ? real_number(contents->reals[position]) : UNKNOWN_NUMBER;
    Dim top = contents->dims ? contents->dims[position] : dim_of(contents->ints[position]);
    Number number = fraction(top, contents->denominator > 1 ? contents->denominator : 1);
    return element_is_float(element) || element == ELEMENT_UINT64 ? number_as(number, element) : number;
}

Number input_number(const Site *s, size_t index, size_t position) {
    const Fact *fact = input_fact(s, index);
    Ints stored;
    if (!fact->contents && fact->tensor)
        input_ints(s, index, &stored); // This reads floats into the contents too.
    return contents_number(fact->contents, input_element(s, index), position);
}

static Contents real_contents(Arena *arena, const Number *numbers, size_t count) {
    double *reals = NEW_ARRAY(arena, double, count);
    for (size_t i = 0; i < count; i++)
        reals[i] = numbers[i].real;
    return (Contents){count, .reals = reals};
}

static Contents fraction_contents(Arena *arena, const Number *numbers, size_t count) {
    int64_t bottom = 1;
    for (size_t i = 0; i < count; i++) {
        int64_t own = as_fraction(numbers[i]).bottom, shared = bottom / greatest_common_divisor(bottom, own) * own;
        bottom = shared <= MAX_FLOAT_DENOMINATOR ? shared : bottom;
    }
    Dim *dims = NEW_ARRAY(arena, Dim, count);
    for (size_t i = 0; i < count; i++) {
        Number number = as_fraction(numbers[i]);
        bool is_negative_zero = is_float_zero(numbers[i]) && signbit(numbers[i].real);
        dims[i] =
            bottom % number.bottom || is_negative_zero ? UNKNOWN_DIM : dim_times(number.top, bottom / number.bottom);
    }
    return (Contents){count, dims, bottom > 1 ? bottom : 0};
}

void set_output_numbers(Site *s, size_t index, const Number *numbers, size_t count) {
    size_t reals = 0, known = 0;
    for (size_t i = 0; i < count; i++) {
        reals += numbers[i].is_real;
        known += numbers[i].is_real || dim_is_known(numbers[i].top);
    }
    if (known)
        set_output_contents(s, index, (reals == count ? real_contents : fraction_contents)(s->arena, numbers, count));
}
