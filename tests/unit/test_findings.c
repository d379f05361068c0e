// When lints are told, and what a finding tells besides its fault: its module, and the part that --dim plays.
#include "onnx/proto/metadata.h"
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

#define WITH_OWN IMPORTS("\"\": 18, \"own\": 1")
#define UNREAD_IF(node)                                                                                                \
    WITH_OWN "(bool c, float[2] x) => (y) { y = Relu(x) unread = If(c) <then_branch = a () => (t) { t = " node         \
             " }, else_branch = b () => (e) { e = Abs(x) }> }"
#define UNREAD_CALL(node)                                                                                              \
    WITH_OWN "(float[2] x) => (y) { y = Relu(x) unread = own.F(x) } <domain: \"own\", opset_import: [\"\": 18, "       \
             "\"own\": 1]> "                                                                                           \
             "F (x) => (t) { t = " node " }"
#define TWO(first, second) "(float[2,2] x, float[2,2] w) => (a, b) { a = " first " b = " second " }"

typedef struct {
    const char *name, *model, *rule;
    bool is_told;
} Lint;

static const Lint lints[] = {
    {"an unread If", UNREAD_IF("Neg(x)"), "lint/dead-node", true},
    {"an effect inside an If", UNREAD_IF("own.Log(x)"), "lint/dead-node", false},
    {"an unread call", UNREAD_CALL("Neg(x)"), "lint/dead-node", true},
    {"an effect inside a function", UNREAD_CALL("own.Log(x)"), "lint/dead-node", false},
    {"unread random numbers", "(float[2] x) => (y) { y = Relu(x) r = RandomNormalLike(x) }", "lint/dead-node", true},
    {"twins", TWO("Transpose<perm = [1, 0]>(x)", "Transpose<perm = [1, 0]>(x)"), "lint/redundant", true},
    {"other attributes", TWO("Softmax<axis = 0>(x)", "Softmax<axis = 1>(x)"), "lint/redundant", false},
    {"swapped where order counts", TWO("Sub(x, w)", "Sub(w, x)"), "lint/redundant", false},
    {"two draws", TWO("RandomNormalLike(x)", "RandomNormalLike(x)"), "lint/redundant", false},
    {"two names for a value", TWO("Identity(x)", "Identity(x)"), "lint/redundant", false},
};

static void test_lint(void **state) {
    const Lint *test = *state;
    Checked checked;
    check_text(&checked, test->model, (CheckOptions){0});
    assert_true(checked.analysis->is_sound);
    assert_int_equal(strstr(findings_text(&checked.arena, &checked.findings), test->rule) != NULL, test->is_told);
    checked_free(&checked);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_bound_size_points_to_the_legal_ones)};
    return RUN_ROWS(namings, test_naming) | RUN_ROWS(lints, test_lint) | cmocka_run_group_tests(tests, NULL, NULL);
}
