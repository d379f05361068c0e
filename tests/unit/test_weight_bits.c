// The ranges of bit patterns agree with the numbers that they stand for, and the fast loops with the ranges.
#include "onnx/weights/bits.h"
#include "tests/unit/support.h"

#include <math.h>

typedef struct {
    const char *name;
    Element element;
} Format;

static const Format formats[] = {
    {"float", ELEMENT_FLOAT},
    {"double", ELEMENT_DOUBLE},
    {"float16", ELEMENT_FLOAT16},
    {"bfloat16", ELEMENT_BFLOAT16},
    {"float8e4m3fn", ELEMENT_FLOAT8E4M3FN},
    {"float8e4m3fnuz", ELEMENT_FLOAT8E4M3FNUZ},
    {"float8e5m2", ELEMENT_FLOAT8E5M2},
    {"float8e5m2fnuz", ELEMENT_FLOAT8E5M2FNUZ},
    {"float8e8m0", ELEMENT_FLOAT8E8M0},
};

static Hazard hazard_of(double number) {
    double half = decode_float(ELEMENT_FLOAT16, encode_float(ELEMENT_FLOAT16, number));
    if (!isfinite(number))
        return isnan(number) ? NOT_A_NUMBER : number > 0 ? PLUS_INFINITY : MINUS_INFINITY;
    if (isinf(half))
        return number > 0 ? PLUS_HUGE : MINUS_HUGE;
    return number == 0 ? ZERO : half == 0 ? TINY : fabs(number) < 1 ? FRACTION : NO_HAZARD;
}

// The pattern stands among ones, in a whole block or in the rest after it.
static void assert_found(Element element, const BitFormat *format, char *ones, size_t count, uint64_t bits) {
    size_t width = format->width, place = bits % 251 % count;
    Hazard expected = hazard_of(decode_float(element, bits));
    uint64_t one = 0;
    memcpy(&one, ones, width);
    memcpy(ones + place * width, &bits, width);
    for (Hazard hazard = ZERO; hazard < (Hazard)STORED_HAZARDS; hazard++)
        assert_int_equal(count_in_range(ones, count, width, format->hazards[hazard]), hazard == expected);
    if (expected)
        assert_int_equal(first_in_range(ones, count, width, format->hazards[expected]), place);
    if (format->screen.length)
        assert_int_equal(passes_screen(ones, count, width, format->screen), expected < PLUS_HUGE);
    memcpy(ones + place * width, &one, width);
}

// Every pattern of a narrow type. Of a wide one, those on both sides of each range's ends.
static void test_format(void **state) {
    enum { LENGTH = 140 };
    Element element = ((const Format *)*state)->element;
    BitFormat format = bit_format(element);
    uint64_t all = UINT64_MAX >> (64 - 8 * format.width);
    uint64_t one = format.hazards[FRACTION].low + format.hazards[FRACTION].length;
    assert_true(decode_float(element, one) == 1);
    char room[LENGTH * sizeof one + 1], *unaligned = room + 1;
    for (size_t i = 0; i < LENGTH; i++)
        memcpy(unaligned + i * format.width, &one, format.width);
    for (uint64_t bits = 0; format.width <= 2 && bits <= all; bits++)
        assert_found(element, &format, unaligned, LENGTH, bits);
    for (size_t hazard = 0; hazard < STORED_HAZARDS; hazard++) {
        BitRange range = format.hazards[hazard];
        const uint64_t ends[] = {range.low - 1, range.low, range.low + range.length - 1, range.low + range.length};
        for (size_t i = 0; i < COUNT(ends); i++)
            assert_found(element, &format, unaligned, LENGTH, ends[i] & all);
    }
}

int main(void) {
    return RUN_ROWS(formats, test_format);
}
