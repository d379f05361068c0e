// Hazards as ranges of bit patterns, and fast loops that look for them. No pointer need be aligned.
#pragma once

#include "onnx/ir/element.h"
#include "onnx/weights/hazard.h"

#include <stddef.h>

// The patterns that lie from `low` up to, but not at, `low + length`, once they are masked.
typedef struct {
    uint64_t mask, low, length;
} BitRange;

// For an element of whole bytes, or a part of a complex one.
typedef struct {
    size_t width; // In bytes.
    BitRange hazards[STORED_HAZARDS];
    // The magnitudes from some limit up, among which are all huge numbers, infinities and NaNs. Empty if the type has
    // no such limit.
    BitRange screen;
} BitFormat;

// NEGATIVE is left empty.
BitFormat bit_format(Element element);
// The finite floats that are below 0, and at most `bound`.
BitRange negative_range(Element element, double bound);

// For a format's screen. It takes about half as long as a count.
bool passes_screen(const char *data, size_t count, size_t width, BitRange screen);
size_t count_in_range(const char *data, size_t count, size_t width, BitRange range);
// `count` if there is none.
size_t first_in_range(const char *data, size_t count, size_t width, BitRange range);

static inline bool is_in_range(uint64_t bits, BitRange range) {
    return (bits & range.mask) - range.low < range.length;
}
