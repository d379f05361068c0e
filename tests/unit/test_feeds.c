// The inputs that are made for a run.
#include "onnx/verify/feeds.h"
#include "onnx/verify/tolerance.h"
#include "tests/unit/support.h"

#include <math.h>

typedef struct {
    const char *name, *before;
    const char *expected; // The second model's inputs, with the range of integers; or why there are none.
    const char *after;    // NULL for the same model.
} Row;

#define SAME(inputs) "(" inputs ") => (y) { y = Identity(x) }"
#define TABLE "<float[3] table = {1, 2, 3}> "

static const Row rows[] = {
    {"an image", SAME("float[n,3,h,w] x"), "float[2,3,64,96]"},
    {"a list is no batch", SAME("float[n] x"), "float[7]"},
    {"two lengths", SAME("float[batch,a] x, float[batch,b] z"), "float[2,7] float[2,8]"},
    {"blocks", "(float[n] x) => (y) <int64[2] s = {-1, 40}> { y = Reshape(x, s) }", "float[320]"},
    {"no empty output", "(float[1,1,t] x) => (y) { y = MaxPool<kernel_shape = [300]>(x) }", "float[1,1,2400]"},
    {"a formula", SAME("float[b,length] x, float[b,past] p, float[b,\"past + length\"] q"),
     "float[2,7] float[2,3] float[2,10]"},
    {"a total", SAME("float[b,total_length] x, float[b,past_length] p, float[b,length] q"),
     "float[2,10] float[2,3] float[2,7]"},
    {"fixed in the second", SAME("float[n,m] x"), "float[5,7]", SAME("float[5,k] x")},
    {"fixed in the first", SAME("float[5,m] x"), "float[5,7]", SAME("float[n,k] x")},
    {"tied in the second", SAME("float[n,m] x"), "float[7,7]", SAME("float[k,k] x")},
    {"required by the second", SAME("float[n] x"), "float[320]",
     "(float[k] x) => (y) <int64[2] s = {-1, 40}> { y = Reshape(x, s) }"},
    {"another type", SAME("float[2] x"), "float16[2]", SAME("float16[2] x")},
    {"another size", SAME("float[2] x"), "no input fits both: *", SAME("float[3] x")},
    {"another rank", SAME("float[n] x"), "no input fits both: *", SAME("float[n,1] x")},
    {"strings for numbers", SAME("float[2] x"), "no input fits both: *", SAME("string[2] x")},
    {"a further input", SAME("float[2] x"), "only second needs the input 'z'", SAME("float[2] x, float[2] z")},
    {"a default", SAME("float[2] x, float[1] z = {1}"), "float[2]"},
    {"a table", "(int64[99] x) => (y) " TABLE "{ y = Gather(table, x) }", "int64[99] 0..2"},
    {"through a view and a cast",
     "(int32[9,11] x) => (y) " TABLE "{ t = Transpose(x) i = Cast<to = 7>(t) y = Gather(table, i) }",
     "int32[9,11] 0..2"},
    {"in a function",
     IMPORTS("\"\": 18, \"l\": 1") "(int64[99] x) => (y) " TABLE "{ y = l.Pick(table, x) } "
                                   "<domain: \"l\", opset_import: [\"\": 18]> Pick (t, i) => (r) { r = Gather(t, i) }",
     "int64[99] 0..2"},
    {"no table", SAME("int64[999] x"), "int64[999] 1..9"},
    {"pixels", SAME("uint8[9999] x"), "uint8[9999] 0..255"},
    {"a padded mask", SAME("float[n] x, int64[b,n] attention_mask"), "float[7] int64[2,7] 0..1"},
    {"with a cache", SAME("float[b,past] x, int64[b,n] mask, int64[b,n] position_ids"),
     "float[2,3] int64[2,7] 0..1 int64[2,7] 3..9"},
    {"masked is no mask", SAME("uint8[9999] x, uint8[9999] masked_image"), "* 0..255 * 0..255"},
    {"lengths", SAME("float[batch,n] x, int32[batch] lengths"), "float[2,7] int32[2] 6..7"},
    {"words", ML_OPSET(3) "(string[1] x) => (y) { y = ai.onnx.ml.OneHotEncoder<cats_strings = [\"only\"]>(x) }",
     "string[1] only"},
    {"a sequence", SAME("seq(float[n]) x"), "a sequence of 3"},
    {"an optional", SAME("optional(float[n]) x"), "float[7]"},
    {"a map",
     ML_OPSET(
         3) "(map(string, float) x) => (y) { y = ai.onnx.ml.DictVectorizer<string_vocabulary = [\"a\", \"b\"]>(x) }",
     "a map of 2"},
    {"no rank", SAME("float[] x"), "no numbers can be made for 'x'*of unknown rank"},
    {"the other's rank", SAME("float[] x"), "float[4]", SAME("float[4] x")},
    {"four bits", SAME("int4[99] x"), "int4[99] -8..7"},
    {"complex numbers", SAME("complex64[2] x"), "no numbers can be made for 'x', which holds complex64"},
    {"too large", SAME("float[268435457] x"), "*would pass the limit of 1.0 GiB"},
};

static void append_range(Buffer *out, const Datum *tensor) {
    double least = INFINITY, greatest = -INFINITY;
    for (size_t i = 0; i < tensor->count; i++) {
        least = fmin(least, number_at(tensor, i));
        greatest = fmax(greatest, number_at(tensor, i));
    }
    append(out, " %g..%g", least, greatest);
}

static Feeds feeds_for(Arena *arena, Checked *models, uint64_t seed, size_t run) {
    Verification request = {{{models[0].analysis, NULL, "first"}, {models[1].analysis, NULL, "second"}}, .seed = seed};
    const char *conflict = NULL;
    Axes *axes = match_axes(arena, &request, &conflict);
    if (!axes)
        return (Feeds){.failure = conflict};
    choose_sizes(axes, (SizeWish){{2, 7, 64, 3}, true});
    return make_feeds(arena, &request, axes, (Draw){VARIED, run});
}

static void test_row(void **state) {
    const Row *row = *state;
    Checked models[2];
    check_text(&models[0], row->before, (CheckOptions){0});
    check_text(&models[1], row->after ? row->after : row->before, (CheckOptions){0});
    assert_true(models[0].analysis && models[0].analysis->is_sound && models[1].analysis->is_sound);
    Arena *arena = &models[0].arena;
    Feeds feeds = feeds_for(arena, models, 0, 0);
    Buffer said = {.arena = arena};
    EACH (input, feeds.models[AFTER]) {
        append(&said, "%s%s", said.length ? " " : "", datum_text(arena, &input->datum));
        if (element_is_integer(input->datum.element))
            append_range(&said, &input->datum);
        if (input->datum.strings)
            append(&said, " %s", input->datum.strings[0].data);
    }
    assert_matches(feeds.failure ? feeds.failure : buffer_text(&said), row->expected);
    checked_free(&models[0]);
    checked_free(&models[1]);
}

static double first_number(Checked *models, uint64_t seed, size_t run, Role role) {
    return number_at(&feeds_for(&models[0].arena, models, seed, run).models[role].items[0].datum, 0);
}

static void test_seeds(void **state) {
    (void)state;
    Checked models[2];
    check_text(&models[0], SAME("float[2] x"), (CheckOptions){0});
    check_text(&models[1], SAME("float16[2] x"), (CheckOptions){0});
    double number = first_number(models, 0, 0, BEFORE);
    assert_true(number == first_number(models, 0, 0, AFTER));
    assert_true(number != first_number(models, 1, 0, BEFORE));
    assert_true(number != first_number(models, 0, 1, BEFORE));
    checked_free(&models[0]);
    checked_free(&models[1]);
}

static const Case precisions[] = {
    {"doubles", SAME("double[2] x"), "double"},
    {"floats", SAME("float[2] x"), "float"},
    {"one half", "(float[2] x) => (y) { h = Cast<to = 10>(x) y = Cast<to = 1>(h) }", "float16"},
    {"a dead half", "(float[2] x) => (y) { h = Cast<to = 10>(x) y = Neg(x) }", "float"},
    {"bfloat16", SAME("bfloat16[2] x"), "bfloat16"},
    {"pixels are not quantized", "(uint8[2] x) => (y) { y = Cast<to = 1>(x) }", "float"},
    {"a quantizer", "(float[2] x, float s) => (y) { y = QuantizeLinear(x, s) }", "quantized"},
    {"a product of bytes", "(uint8[2,2] x) => (y) { y = MatMulInteger(x, x) }", "quantized"},
};

static void test_precision(void **state) {
    const Case *row = *state;
    Checked exact, model;
    check_text(&exact, SAME("int64[2] x"), (CheckOptions){0});
    check_text(&model, row->model, (CheckOptions){0});
    assert_string_equal(lowest_precision(exact.analysis, model.analysis).name, row->expected);
    assert_string_equal(lowest_precision(model.analysis, exact.analysis).name, row->expected);
    checked_free(&exact);
    checked_free(&model);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(test_seeds)};
    return RUN_ROWS(rows, test_row) | RUN_ROWS(precisions, test_precision) | cmocka_run_group_tests(tests, NULL, NULL);
}
