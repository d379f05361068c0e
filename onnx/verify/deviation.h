// How far two results lie apart.
#pragma once

#include "onnx/run/datum.h"

// Masks, infinities and NaN are only matched with their like, so that they do not set the scale.
typedef struct {
    const char *mismatch; // "is float[2,3] in place of float[2,4]", if the elements cannot be paired.
    double largest_error;
    double relative_error; // As a share of the largest element. Infinite if that cannot measure the difference.
    size_t count, unequal;
    size_t blanks;   // Elements that are NaN in both, or the same infinity.
    size_t lost;     // Others that are NaN or infinite.
    bool is_spoiled; // Some of those are the second model's.
    bool is_exact;   // It holds labels, indices or strings, of which none is near another.
    bool has_strings;
    bool is_of_ties; // It comes from near ties alone, and does not count.
} Deviation;

typedef struct {
    double share;
    bool spares_labels; // The share holds for integers too.
} Tolerance;

// Narrow integers do not: they are taken for quantized numbers, which may be a step off.
bool holds_labels(Element element);
Deviation measure_deviation(Arena *arena, const Datum *before, const Datum *after);
bool is_within(const Deviation *deviation, Tolerance tolerance);
// Whether some element is more than a blank.
bool has_numbers(const Deviation *deviation);
// Whether two results of any sizes differ in the elements that both have.
bool starts_otherwise(const Datum *one, const Datum *other);

typedef struct {
    size_t count, nans, infinities;
} Census;

Census census_of(const Datum *datum);
