// The processor's instructions against the portable routines, and those against the definition of float16.
#include "onnx/precision/halves.h"
#include "tests/unit/support.h"

#include <math.h>

enum { HALVES = 1 << 16 };

static uint32_t bits_of(float number) {
    uint32_t bits;
    memcpy(&bits, &number, sizeof bits);
    return bits;
}

static void test_widening(void **state) {
    (void)state;
    static uint16_t halves[HALVES];
    static uint32_t portable[HALVES], fastest[HALVES];
    for (size_t i = 0; i < HALVES; i++)
        halves[i] = (uint16_t)i;
    portable_routines.widen((const char *)halves, HALVES, (char *)portable);
    fastest_routines()->widen((const char *)halves, HALVES, (char *)fastest);
    assert_memory_equal(portable, fastest, sizeof portable);
    for (size_t i = 0; i < HALVES; i++) {
        double number = decode_float(ELEMENT_FLOAT16, i);
        if (isnan(number))
            assert_true(isnan(decode_float(ELEMENT_FLOAT, portable[i])));
        else
            assert_int_equal(portable[i], bits_of((float)number));
    }
}

// Every sign, exponent and leading mantissa, with the low bits at and around each tie.
static void test_narrowing(void **state) {
    (void)state;
    static const uint32_t endings[] = {0,      1,      0xFFF,  0x1000, 0x1001, 0x1FFF, 0x2000, 0x3000, 0x4000,
                                       0x6000, 0x7FFF, 0x8000, 0x8001, 0xC000, 0xEFFF, 0xF000, 0xFFFF};
    static uint32_t floats[HALVES];
    static uint16_t portable[HALVES], fastest[HALVES];
    for (size_t ending = 0; ending < COUNT(endings); ending++) {
        for (uint32_t i = 0; i < HALVES; i++)
            floats[i] = i << 16 | endings[ending];
        portable_routines.narrow((const char *)floats, HALVES, (char *)portable);
        fastest_routines()->narrow((const char *)floats, HALVES, (char *)fastest);
        assert_memory_equal(portable, fastest, sizeof portable);
        for (size_t i = 0; i < HALVES; i++) {
            double number = decode_float(ELEMENT_FLOAT, floats[i]);
            if (isnan(number))
                assert_true(isnan(decode_float(ELEMENT_FLOAT16, portable[i])));
            else
                assert_int_equal(portable[i], encode_float(ELEMENT_FLOAT16, number));
        }
    }
}

static void test_odd_lengths_and_addresses(void **state) {
    (void)state;
    enum { MOST = 19 };
    for (size_t count = 0; count <= MOST; count++) {
        char floats[1 + 4 * MOST] = {0}, halves[3 + 2 * MOST] = {0}, back[5 + 4 * MOST] = {0};
        for (size_t i = 0; i < count; i++)
            memcpy(floats + 1 + 4 * i, &(float){(float)i + 1.25F}, 4);
        fastest_routines()->narrow(floats + 1, count, halves + 1);
        fastest_routines()->widen(halves + 1, count + 1, back + 1);
        assert_memory_equal(floats, back, sizeof floats);
    }
}

static void test_measuring(void **state) {
    (void)state;
    enum { LENGTH = 600 };
    const FloatRoutines *all[] = {&portable_routines, fastest_routines()};
    for (size_t routines = 0; routines < COUNT(all); routines++)
        for (size_t place = 3; place < LENGTH - 1; place += 17) {
            float numbers[LENGTH] = {INFINITY, -NAN, -0.0F};
            Magnitudes found = {0};
            all[routines]->measure((const char *)numbers, LENGTH, &found);
            assert_int_equal(found.smallest | found.largest, 0);
            numbers[place] = -7e4F;
            numbers[place + 1] = 1e-9F;
            all[routines]->measure((const char *)numbers, LENGTH, &found);
            all[routines]->measure((const char *)&(float){1}, 1, &found);
            assert_int_equal(found.smallest, bits_of(1e-9F));
            assert_int_equal(found.largest, bits_of(7e4F));
        }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(test_widening), cmocka_unit_test(test_narrowing),
                                       cmocka_unit_test(test_odd_lengths_and_addresses),
                                       cmocka_unit_test(test_measuring)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
