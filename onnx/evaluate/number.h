// The elements of small tensors, and arithmetic on them that gives what a runtime computes, or else unknown.
// Symbolic sizes are taken to fit an int32, and to be whole in a float.
#pragma once

#include "onnx/check/site.h"

// A float that is known outright is `real`. All else is `top` over `bottom`, in lowest terms. Where `bottom` is no
// power of two, the float at run time is only the nearest to that fraction.
typedef struct {
    bool is_real;
    double real;
    Dim top;
    int64_t bottom;
} Number;

#define UNKNOWN_NUMBER whole_number(UNKNOWN_DIM)

static inline Number whole_number(Dim dim) {
    return (Number){.top = dim, .bottom = 1};
}

Number real_number(double real);
// Unknown unless it is whole.
Dim number_dim(Number a);

Number number_add(Number a, Number b);
Number number_neg(Number a);
Number number_sub(Number a, Number b);
Number number_mul(Number a, Number b);
// True division, as of floats.
Number number_div(Number a, Number b);
Number number_min(Number a, Number b);
Number number_max(Number a, Number b);
Number number_floor(Number a);
Number number_ceil(Number a);
Truth number_compare(Number a, Relation relation, Number b);
// As C divides integers.
Dim truncated_quotient(Dim a, Dim b);
// What Cast makes of it.
Number number_as(Number a, Element element);

// Whether anything is known of an input's elements. It reads none.
bool input_has_numbers(const Site *s, size_t index);
// The element at a position in stored order.
Number input_number(const Site *s, size_t index, size_t position);
Number contents_number(const Contents *contents, Element element, size_t position);
// Makes them an output's contents, unless all are unknown.
void set_output_numbers(Site *s, size_t index, const Number *numbers, size_t count);
