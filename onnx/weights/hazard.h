// The kinds of numbers that can spoil a result.
#pragma once

#include <stdbool.h>

typedef enum {
    NO_HAZARD,
    // These are finite, and harm only certain readers.
    ZERO,
    TINY,     // It is 0 as a float16.
    FRACTION, // It is larger, but 0 as an integer.
    NEGATIVE,
    PLUS_HUGE, // It is infinite as a float16.
    MINUS_HUGE,

    NOT_A_NUMBER,
    PLUS_INFINITY,
    MINUS_INFINITY,

    // These are never stored.
    UNBOUNDED, // Either infinity or NaN, as the data decides.
    RUIN,      // The damage has spread, and nothing undoes it.
} Hazard;

enum { STORED_HAZARDS = UNBOUNDED };

#define HAZARD_BIT(hazard) (1U << (hazard))

static inline bool is_finite_hazard(Hazard hazard) {
    return hazard < NOT_A_NUMBER;
}

// How a hazard lies in a tensor, which hints at whether it is meant.
typedef enum {
    SCATTERED, // Among ordinary numbers.
    MASK,      // Among zeros, or in places that the model chooses.
    UNIFORM,   // In every element.
    MISSING,   // A NaN in places that the model chooses, which marks them as having no value.
} Layout;
