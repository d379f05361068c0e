#include "mapping/ops/extremes.h"

#include "onnx/check/infer.h"
#include "onnx/evaluate/carried.h"
#include "onnx/evaluate/number.h"

#define UNKNOWN_EXTREMES ((Extremes){UNKNOWN_DIM, UNKNOWN_DIM})

static Extremes extremes_of_ints(Ints ints) {
    int64_t least = INT64_MAX, greatest = INT64_MIN;
    EACH (element, ints) {
        least = *element < least ? *element : least;
        greatest = *element > greatest ? *element : greatest;
    }
    return ints.count ? (Extremes){dim_of(least), dim_of(greatest)} : UNKNOWN_EXTREMES;
}

// A long list may have many readers, and is searched only for the first.
static Extremes kept_extremes(const Site *s, size_t index, Ints ints) {
    Extremes found = extremes_of_ints(ints);
    Dim both[] = {found.least, found.greatest};
    if (ints.count > MAX_CARRIED_ELEMENTS)
        ((Contents *)input_fact(s, index)->contents)->extremes = COPY_ARRAY(s->arena, Dim, both, 2);
    return found;
}

Extremes input_extremes(const Site *s, size_t index) {
    const Contents *contents = input_fact(s, index)->contents;
    Ints ints;
    Dims dims;
    if (contents && contents->extremes)
        return (Extremes){contents->extremes[0], contents->extremes[1]};
    if (!input_has_numbers(s, index) || !element_is_integer(input_element(s, index)) ||
        input_element(s, index) == ELEMENT_UINT64)
        return UNKNOWN_EXTREMES;
    if (input_ints(s, index, &ints))
        return kept_extremes(s, index, ints);
    if (!input_dims(s, index, &dims) || !dims.count)
        return UNKNOWN_EXTREMES;
    Extremes all = {dims.items[0], dims.items[0]};
    EACH (element, dims)
        all = (Extremes){dim_min(all.least, *element), dim_max(all.greatest, *element)};
    return all;
}

static bool fits(Dim value, Element element) {
    return dim_same(value, number_dim(number_as(whole_number(value), element)));
}

void set_output_extremes(Site *s, Extremes extremes) {
    Element element = output_element(s, 0);
    Dim both[] = {extremes.least, extremes.greatest};
    if (element_is_integer(element) && fits(both[0], element) && fits(both[1], element))
        set_output_contents(s, 0, (Contents){.extremes = COPY_ARRAY(s->arena, Dim, both, 2)});
}

// A small output gets all its elements from a fold.
static bool needs_extremes(const Site *s) {
    return input_has_numbers(s, 0) && element_is_integer(output_element(s, 0)) && !carried_count(output_shape(s, 0));
}

// Large constants may be quantized weights, which are not worth reading.
static bool is_weight(const Site *s, size_t index) {
    return input_fact(s, index)->tensor && !carried_count(input_shape(s, index));
}

void keep_extremes(Site *s) {
    if (needs_extremes(s) && !is_weight(s, 0))
        set_output_extremes(s, input_extremes(s, 0));
}

static bool is_uniform(Extremes x) {
    return dim_same(x.least, x.greatest);
}

// Whether broadcasting pairs each element of the first input with each of the second, as a row and a column do.
static bool pairs_all(const Site *s) {
    Shape a = input_shape(s, 0), b = input_shape(s, 1);
    for (int back = 1; back <= a.rank && back <= b.rank; back++)
        if (!dim_is(shape_dim(a, -back), 1) && !dim_is(shape_dim(b, -back), 1))
            return false;
    return a.ranked && b.ranked && !has_attr(s, "axis");
}

static void combine(Site *s, Extremes (*operation)(Extremes, Extremes)) {
    if (input_count(s) != 2 || !needs_extremes(s) || !input_has_numbers(s, 1))
        return;
    Extremes a = input_extremes(s, 0), b = input_extremes(s, 1);
    if (is_uniform(a) || is_uniform(b) || pairs_all(s))
        set_output_extremes(s, operation(a, b));
}

static Extremes negated(Extremes x) {
    return (Extremes){dim_times(x.greatest, -1), dim_times(x.least, -1)};
}

static Extremes sum(Extremes a, Extremes b) {
    return (Extremes){dim_add(a.least, b.least), dim_add(a.greatest, b.greatest)};
}

static Extremes difference(Extremes a, Extremes b) {
    return sum(a, negated(b));
}

static Extremes minimum(Extremes a, Extremes b) {
    return (Extremes){dim_min(a.least, b.least), dim_min(a.greatest, b.greatest)};
}

static Extremes maximum(Extremes a, Extremes b) {
    return (Extremes){dim_max(a.least, b.least), dim_max(a.greatest, b.greatest)};
}

// For an operation that keeps the order of x where the factor is positive, and reverses it where that is negative.
static Extremes scaled(Extremes x, Extremes factor, Dim (*operation)(Dim, Dim)) {
    if (!is_uniform(factor))
        return UNKNOWN_EXTREMES;
    Dim first = operation(x.least, factor.least), last = operation(x.greatest, factor.least);
    if (dim_proves(factor.least, AT_LEAST, dim_of(0)))
        return (Extremes){first, last};
    return dim_proves(factor.least, AT_MOST, dim_of(0)) ? (Extremes){last, first} : UNKNOWN_EXTREMES;
}

static Extremes product(Extremes a, Extremes b) {
    return is_uniform(b) ? scaled(a, b, dim_mul) : scaled(b, a, dim_mul);
}

static Extremes quotient(Extremes a, Extremes b) {
    return scaled(a, b, truncated_quotient);
}

void extremes_of_clip(Site *s) {
    if (!needs_extremes(s) || has_attr(s, "min") || has_attr(s, "max"))
        return;
    Extremes x = input_extremes(s, 0);
    x = has_input(s, 1) ? maximum(x, input_extremes(s, 1)) : x;
    set_output_extremes(s, has_input(s, 2) ? minimum(x, input_extremes(s, 2)) : x);
}

void extremes_of_difference(Site *s) {
    combine(s, difference);
}

void extremes_of_maximum(Site *s) {
    combine(s, maximum);
}

void extremes_of_minimum(Site *s) {
    combine(s, minimum);
}

void extremes_of_negation(Site *s) {
    if (needs_extremes(s))
        set_output_extremes(s, negated(input_extremes(s, 0)));
}

void extremes_of_product(Site *s) {
    combine(s, product);
}

void extremes_of_quotient(Site *s) {
    combine(s, quotient);
}

void extremes_of_sum(Site *s) {
    combine(s, sum);
}
