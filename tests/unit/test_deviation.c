#include "onnx/verify/deviation.h"
#include "tests/unit/support.h"

#include <float.h>
#include <math.h>

typedef struct {
    Element element;
    double numbers[2];
} Two;

typedef struct {
    const char *name;
    Two before, after;
    double relative_error;
    bool agrees; // Within 0.02.
    bool is_blank;
} Row;

#define FLOATS(a, b)                                                                                                   \
    {                                                                                                                  \
        ELEMENT_FLOAT, {                                                                                               \
            a, b                                                                                                       \
        }                                                                                                              \
    }
#define HALVES(a, b)                                                                                                   \
    {                                                                                                                  \
        ELEMENT_FLOAT16, {                                                                                             \
            a, b                                                                                                       \
        }                                                                                                              \
    }

static const Row rows[] = {
    {"equal", FLOATS(1, -2), FLOATS(1, -2), 0, true},
    {"against the largest element", FLOATS(0, -64), FLOATS(1, -64), 1.0 / 64, true},
    {"too far", FLOATS(0, 4), FLOATS(1, 4), 0.25},
    {"against zeros", FLOATS(0, 0), FLOATS(0, 1e-9), 1},
    {"one step of a tiny float16", HALVES(0, 0x1p-22), HALVES(0x1p-24, 0x1p-22), 0x1p-10, true},
    {"an underflow", FLOATS(0, 1e-9), HALVES(0, 0), 1},
    {"zeros of either sign", FLOATS(0, 0), FLOATS(-0.0, 0), 0, true},
    {"a new NaN", FLOATS(1, 2), FLOATS(NAN, 2), INFINITY},
    {"a NaN that is gone", FLOATS(NAN, 2), FLOATS(1, 2), INFINITY},
    {"NaN in both", FLOATS(NAN, 2), FLOATS(NAN, 2), 0, true},
    {"nothing finite", FLOATS(NAN, INFINITY), FLOATS(NAN, INFINITY), 0, true, true},
    {"the other infinity", FLOATS(INFINITY, 2), FLOATS(-INFINITY, 2), INFINITY},
    {"a mask sets no scale", FLOATS(-FLT_MAX, 4), FLOATS(-FLT_MAX, 5), 0.25},
    {"a mask in float16", FLOATS(-FLT_MAX, 4), HALVES(-65504, 4), 0, true},
    {"a mask that passed through float16", FLOATS(-FLT_MAX, 4), FLOATS(-65504, 4), 0, true},
    {"a mask that is gone", FLOATS(-FLT_MAX, 4), FLOATS(0, 4), 1},
    {"an overflow is no mask", FLOATS(-70000, 4), HALVES(-INFINITY, 4), INFINITY},
    {"large numbers are no masks", FLOATS(-80000, 4), FLOATS(-40000, 4), 0.5},
    {"a mask of -1e9 sets no scale", FLOATS(-1e9, 4), FLOATS(-1e9, 5), 0.25},
    {"nor one of -1e4", FLOATS(-9999, 4), FLOATS(-9999, 5), 0.25},
    {"clamped", FLOATS(-1e9, 4), HALVES(-1e4, 4), 0, true},
    {"numbers near the others do", FLOATS(-16384, 4000), FLOATS(-16384, 4128), 0x1p-7, true},
    {"labels", {ELEMENT_INT64, {1, 1000}}, {ELEMENT_INT64, {2, 1000}}, 0.001},
    {"quantized numbers", {ELEMENT_UINT8, {1, 200}}, {ELEMENT_UINT8, {2, 200}}, 0.005, true},
};

static Datum tensor_of_two(Arena *arena, Two two) {
    Datum tensor = new_tensor_datum(arena, two.element, (Ints){&(int64_t){2}, 1});
    for (size_t i = 0; i < 2; i++)
        set_number(&tensor, i, two.numbers[i]);
    return tensor;
}

static void test_row(void **state) {
    const Row *row = *state;
    Arena arena = {0};
    Datum before = tensor_of_two(&arena, row->before), after = tensor_of_two(&arena, row->after);
    Deviation deviation = measure_deviation(&arena, &before, &after);
    assert_true(deviation.relative_error == row->relative_error);
    assert_int_equal(is_within(&deviation, (Tolerance){0.02}), row->agrees);
    assert_int_equal(has_numbers(&deviation), !row->is_blank);
    arena_free(&arena);
}

static void test_integers_beyond_doubles(void **state) {
    (void)state;
    Arena arena = {0};
    Datum before = new_tensor_datum(&arena, ELEMENT_INT64, (Ints){0}), after = before, narrowed;
    before.data = (char *)&(int64_t){INT64_MAX};
    after.data = (char *)&(int64_t){INT64_MAX - 1};
    Deviation deviation = measure_deviation(&arena, &before, &after);
    assert_false(is_within(&deviation, (Tolerance){0.02}));
    assert_true(is_within(&deviation, (Tolerance){0.02, .spares_labels = true}));
    assert_false(convert_datum(&arena, &before, ELEMENT_DOUBLE, &narrowed));
    arena_free(&arena);
}

static void test_containers(void **state) {
    (void)state;
    Arena arena = {0};
    Datum maps[2];
    for (size_t i = 0; i < 2; i++) {
        maps[i] = new_container_datum(&arena, DATUM_MAP, 2);
        maps[i].items[0] = tensor_of_two(&arena, (Two){ELEMENT_INT64, {7, 9}});
        maps[i].items[1] = tensor_of_two(&arena, (Two)FLOATS(1, 2 + (double)i));
    }
    Datum one = {DATUM_SEQUENCE, .count = 1, .items = maps}, other = {DATUM_SEQUENCE, .count = 1, .items = maps + 1};
    assert_true(measure_deviation(&arena, &one, &other).largest_error == 1);
    set_number(&maps[1].items[0], 0, 8);
    assert_string_equal(measure_deviation(&arena, &one, &other).mismatch, "has other keys");
    one.count = 2;
    assert_string_equal(measure_deviation(&arena, &one, &other).mismatch,
                        "is a sequence of 1 in place of a sequence of 2");
    arena_free(&arena);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(test_integers_beyond_doubles),
                                       cmocka_unit_test(test_containers)};
    return RUN_ROWS(rows, test_row) | cmocka_run_group_tests(tests, NULL, NULL);
}
