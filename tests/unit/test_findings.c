// What a finding tells besides its fault: the module that it came from, and the part that --dim plays.
#include "onnx/model/metadata.h"
#include "tests/unit/support.h"

typedef struct {
    const char *name, *module;
} Naming;

static const Naming namings[] = {
    {"/layer1/layer1.0/conv/Conv", "layer1.0.conv"},
    {"/Conv", ""},
    {"fused /pooler/dense/Gemm", "pooler.dense"},
    {"/norm/Mul/LayerNormFusion/", "norm"},
    {"/norm/Mul/LayerNormFusion/_token_3", "norm"},
    {"/dense/MatMul/MatMulAddFusion", "dense"},
    {"/attn/MatMul/MatMulScaleFusion//MatmulTransposeFusion/", "attn"},
    {"/FeatureFusion/conv/Conv", "FeatureFusion.conv"},
    {"Fusion", ""},
};

static void test_naming(void **state) {
    const Naming *test = *state;
    Arena arena = {0};
    const char *module = node_module(&arena, &(Node){.name = test->name});
    assert_string_equal(module ? module : "", test->module);
    arena_free(&arena);
}

static void a_bound_size_points_to_the_legal_ones(void **state) {
    (void)state;
    Checked checked;
    CheckOptions options = {.bindings = {.count = 1, .items = &(Binding){"n", 3}}};
    check_text(&checked, "(float[n] a, float[4] b) => (y) { y = Add(a, b) }", options);
    assert_contains(findings_text(&checked.arena, &checked.findings), "lists the legal sizes");
    checked_free(&checked);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_bound_size_points_to_the_legal_ones)};
    return RUN_ROWS(namings, test_naming) | cmocka_run_group_tests(tests, NULL, NULL);
}
