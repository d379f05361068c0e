// Counts of bytes, elements and multiply-adds.
#pragma once

#include <stdint.h>

enum { UNKNOWN_COUNT = -1 };

// Stops at INT64_MAX, and ignores a `b` that is unknown.
static inline int64_t saturated_sum(int64_t a, int64_t b) {
    return b <= 0 ? a : a > INT64_MAX - b ? INT64_MAX : a + b;
}
