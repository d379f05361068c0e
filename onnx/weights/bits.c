#include "onnx/weights/bits.h"

#include <float.h>
#include <math.h>
#include <string.h>

// What rounds to infinity as a float16, and what to 0.
#define HALF_OVERFLOW 65520
#define HALF_UNDERFLOW 0x1p-25

static uint64_t all_bits(Element element) {
    return UINT64_MAX >> (64 - element_info(element)->bits);
}

// The least pattern without a sign that is NaN or at least `limit`. Patterns rise with their numbers.
static uint64_t first_from(Element element, double limit) {
    uint64_t low = 0, high = (all_bits(element) >> 1) + 1;
    while (low < high) {
        uint64_t middle = low + (high - low) / 2;
        if (decode_float(element, middle) < limit)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static BitRange between(uint64_t mask, uint64_t low, uint64_t end) {
    return (BitRange){mask, low, end - low};
}

static BitFormat float_format(Element element) {
    uint64_t all = all_bits(element), magnitude = all >> 1, sign = magnitude + 1;
    uint64_t tiny_end = first_from(element, nextafter(HALF_UNDERFLOW, 1)), huge = first_from(element, HALF_OVERFLOW);
    uint64_t infinity = first_from(element, INFINITY);
    uint64_t nan = infinity + (infinity < sign && isinf(decode_float(element, infinity)));
    BitFormat format = {.hazards = {[ZERO] = {magnitude, 0, 1},
                                    [TINY] = between(magnitude, 1, tiny_end),
                                    [FRACTION] = between(magnitude, tiny_end, first_from(element, 1)),
                                    [PLUS_HUGE] = between(all, huge, infinity),
                                    [MINUS_HUGE] = between(all, sign + huge, sign + infinity),
                                    [NOT_A_NUMBER] = between(magnitude, nan, sign),
                                    [PLUS_INFINITY] = between(all, infinity, nan),
                                    [MINUS_INFINITY] = between(all, sign + infinity, sign + nan)},
                        .screen = between(magnitude, huge, sign)};
    // Some float8 types have their NaN in place of -0.
    if (isnan(decode_float(element, sign))) {
        format.hazards[NOT_A_NUMBER] = (BitRange){all, sign, 1};
        format.hazards[ZERO].mask = all;
    }
    return format;
}

// It has only an exponent: no sign, no zero and no infinity.
static BitFormat power_of_two_format(void) {
    enum { ONE = 127, NAN_BITS = 255 };
    return (BitFormat){.hazards = {[TINY] = between(0xFF, 0, ONE - 24),
                                   [FRACTION] = between(0xFF, ONE - 24, ONE),
                                   [PLUS_HUGE] = between(0xFF, ONE + 16, NAN_BITS),
                                   [NOT_A_NUMBER] = {0xFF, NAN_BITS, 1}}};
}

static BitFormat integer_format(Element element) {
    bool is_signed = element_info(element)->class == CLASS_SIGNED;
    uint64_t all = all_bits(element), highest = all >> is_signed;
    BitFormat format = {.hazards = {[ZERO] = {all, 0, 1}}};
    if (highest >= HALF_OVERFLOW)
        format.hazards[PLUS_HUGE] = (BitRange){all, HALF_OVERFLOW, highest - HALF_OVERFLOW + 1};
    if (highest >= HALF_OVERFLOW && is_signed)
        format.hazards[MINUS_HUGE] = between(all, highest + 1, all - HALF_OVERFLOW + 2);
    return format;
}

BitFormat bit_format(Element element) {
    BitFormat format = element == ELEMENT_FLOAT8E8M0 ? power_of_two_format()
                       : element_is_float(element)   ? float_format(element)
                                                     : integer_format(element);
    format.width = (size_t)element_info(element)->bits / 8;
    return format;
}

BitRange negative_range(Element element, double bound) {
    if (!element_is_float(element) || element == ELEMENT_FLOAT8E8M0)
        return (BitRange){0};
    uint64_t all = all_bits(element), sign = (all >> 1) + 1;
    return between(all, sign + first_from(element, fmax(-bound, DBL_TRUE_MIN)), sign + first_from(element, INFINITY));
}

// At -O2, GCC vectorizes only a loop of a fixed length. A block's count must fit the narrowest word.
enum { BLOCK = 128 };

// In the screen, the addition carries into the sign's bit from the limit up.
// NOLINTBEGIN(bugprone-macro-parentheses): Word is a type.
#define LOOPS_OVER(Word)                                                                                               \
    static inline Word load_##Word(const char *data, size_t index) {                                                   \
        Word word;                                                                                                     \
        memcpy(&word, data + index * sizeof word, sizeof word);                                                        \
        return word;                                                                                                   \
    }                                                                                                                  \
    static bool screen_##Word(const char *data, size_t blocks, BitRange screen) {                                      \
        Word mask = (Word)screen.mask, gap = (Word)screen.length, carries = 0;                                         \
        for (; blocks--; data += BLOCK * sizeof(Word))                                                                 \
            _Pragma("GCC unroll 4") for (size_t i = 0; i < BLOCK; i++) carries |=                                      \
                (Word)((load_##Word(data, i) & mask) + gap);                                                           \
        return carries <= mask;                                                                                        \
    }                                                                                                                  \
    static size_t count_##Word(const char *data, size_t blocks, BitRange range) {                                      \
        Word mask = (Word)range.mask, low = (Word)range.low, length = (Word)range.length;                              \
        size_t total = 0;                                                                                              \
        for (; blocks--; data += BLOCK * sizeof(Word)) {                                                               \
            Word found = 0;                                                                                            \
            for (size_t i = 0; i < BLOCK; i++)                                                                         \
                found += (Word)((load_##Word(data, i) & mask) - low) < length;                                         \
            total += found;                                                                                            \
        }                                                                                                              \
        return total;                                                                                                  \
    }
// NOLINTEND(bugprone-macro-parentheses)

LOOPS_OVER(uint8_t)
LOOPS_OVER(uint16_t)
LOOPS_OVER(uint32_t)
LOOPS_OVER(uint64_t)

static const struct {
    bool (*screen)(const char *, size_t blocks, BitRange);
    size_t (*count)(const char *, size_t blocks, BitRange);
} loops[] = {[1] = {screen_uint8_t, count_uint8_t},
             [2] = {screen_uint16_t, count_uint16_t},
             [4] = {screen_uint32_t, count_uint32_t},
             [8] = {screen_uint64_t, count_uint64_t}};

static uint64_t load(const char *data, size_t width, size_t index) {
    return width == 1   ? load_uint8_t(data, index)
           : width == 2 ? load_uint16_t(data, index)
           : width == 4 ? load_uint32_t(data, index)
                        : load_uint64_t(data, index);
}

size_t first_in_range(const char *data, size_t count, size_t width, BitRange range) {
    size_t i = 0;
    while (i < count && !is_in_range(load(data, width, i), range))
        i++;
    return i;
}

bool passes_screen(const char *data, size_t count, size_t width, BitRange screen) {
    size_t rest = count % BLOCK;
    return loops[width].screen(data, count / BLOCK, screen) &&
           first_in_range(data + (count - rest) * width, rest, width, screen) == rest;
}

size_t count_in_range(const char *data, size_t count, size_t width, BitRange range) {
    size_t total = loops[width].count(data, count / BLOCK, range);
    for (size_t i = count - count % BLOCK; i < count; i++)
        total += is_in_range(load(data, width, i), range);
    return total;
}
