// The forms of a graph that ONNX Runtime refuses, and how converting for it mends them.
#include "onnx/config/builtin_targets.h"
#include "onnx/target/check.h"
#include "tests/unit/conversion.h"
#include "tests/unit/files.h"

#define RELEASE "onnxruntime-1.26"

typedef struct {
    const char *name, *model;
    const char *said;   // A part of the target's error; NULL if it takes the model.
    const char *mended; // The main graph's nodes after converting; NULL if that is refused.
} GraphForm;

#define CALL(function)                                                                                                 \
    IMPORTS("\"\": 18, \"local\": 1")                                                                                  \
    "(float[3] x) => (float[3] y) { a, b = local.f(x) y = Add(a, b) } "                                                \
    "<domain: \"local\", opset_import: [\"\": 18]> f (u) => " function
#define STORED(keys)                                                                                                   \
    OPSET(18) "(float[4] x) => (float[4] y) <float[4] w = [\"location\": \"w.bin\", " keys "]> { y = Add(x, w) }"
#define CACHE(rows, nodes) OPSET(18) "(float[n,4] x, float[1,4] r) => (float[?,4] y) <float[" rows ",4] c> {" nodes "}"
#define GROW "c = Concat<axis = 0>(b, r) y = Exp(c)"
#define BRANCH(inputs, before, then)                                                                                   \
    OPSET(18)                                                                                                          \
    "(float[n,2,9] x" inputs                                                                                           \
    ") => (float[?,?,?] y) <int64[1] one = {1}, float[2,2,3] w = {1,1,1,1,1,1,1,1,1,1,1,1}> {" before                  \
    " y = If(c) <then_branch = a () => (float[] t) { t = " then " }, "                                                 \
    "else_branch = b () => (float[] e) { e = Neg(x) }> }"
#define NEVER "c = Constant<value = bool {0}>() "
#define DILATED "Conv<auto_pad = \"SAME_UPPER\", dilations = [2]>(x, w)"

static const GraphForm forms[] = {
    {"a function returns its input", CALL("(v, u) { v = Neg(u) }"), "a value of its own", "Neg(x)*Add(*"},
    {"a function returns a value twice", CALL("(v, v) { v = Neg(u) }"), "a value of its own", "Neg(x)*Add(*"},
    {"a function copies its input", CALL("(v, w) { v = Neg(u) w = Identity(u) }")},

    {"an unknown key", STORED("\"origin\": \"exporter\", \"offset\": \"16\""), "each key", "Add(x, *"},
    {"numbered keys", STORED("\"prepacked_12\": \"Add|16;16;0\", \"checksum\": \"0\"")},

    {"a value outgrows a freed one", CACHE("n", "a = Add(x, x) b = Mul(a, x) " GROW), "share buffers", "Add*Exp(_)"},
    {"it has a name of its own", CACHE("m", "a = Add(x, x) b = Mul(a, x) " GROW)},
    {"nothing is freed", CACHE("n", "b = Mul(x, x) " GROW)},
    {"the earlier value is still needed",
     CACHE("n", "a = Add(x, x) b = Mul(a, x) c = Concat<axis = 0>(b, a) y = Exp(c)")},
    {"its buffer may be in use", CACHE("n", "a = Add(x, x) b = Relu(a) " GROW)},

    {"a fault in an untaken branch", BRANCH("", NEVER, "Squeeze(x, one)"), "inference of shapes", "Neg(x)*"},
    {"after plain nodes", BRANCH("", NEVER "p = Relu(x) q = Transpose(p)", "Squeeze(q, one)"), "inference", "Neg(x)*"},
    {"after computed sizes", BRANCH("", NEVER "s = Shape(x) r = Reshape(x, s)", "Squeeze(r, one)")},
    {"a fault in a branch that may run", BRANCH(", bool c", "", "Add(x, w)"), "inference of shapes"},
    {"a limit in an untaken branch", BRANCH("", NEVER, DILATED)},
    {"a limit in a taken branch", BRANCH("", "c = Constant<value = bool {1}>()", DILATED), "dilations", "*If<*"},
};

static void test_form(void **state) {
    const GraphForm *it = *state;
    Arena arena = {0};
    write_file(&arena, "w.bin", (Bytes){32, (char[32]){0}});
    Checked checked;
    check_bytes(&checked, path_in_folder(&arena, "model.onnxtxt"), bytes_of(it->model), (CheckOptions){0});
    assert_false(has_errors(&checked.findings));
    Target *target = builtin_target(&arena, RELEASE);
    Findings found = {0};
    check_target(target, checked.analysis, BEFORE_CONVERTING, &found);
    assert_int_equal(has_errors(&found), it->said != NULL);
    if (it->said) {
        assert_contains(findings_text(&arena, &found), it->said);
        convert_checked(&checked, (Goal){.targets = {&target, 1}});
        assert_int_equal(has_errors(&checked.findings), !it->mended);
    }
    if (it->mended)
        assert_matches(nodes_text(&checked, checked.model->graph), it->mended);
    findings_free(&found);
    checked_free(&checked);
    arena_free(&arena);
}

// The way out that `release` offers for the model.
static const char *help_in(const char *release, Checked *checked) {
    Findings found = {0};
    check_target(builtin_target(&checked->arena, release), checked->analysis, BEFORE_CONVERTING, &found);
    assert_int_equal(found.list.count, 1);
    const char *help = text(&checked->arena, "%s", found.list.items[0].help);
    findings_free(&found);
    return help;
}

static void a_limit_that_changes_its_consequence_is_not_lifted(void **state) {
    (void)state;
    Checked checked;
    check_text(&checked,
               "<ir_version: 8, opset_import: [\"\": 17]> g (float[1,5,2] x) => (y) "
               "{ y = DFT<inverse = 1, onesided = 1>(x) }",
               (CheckOptions){0});
    assert_contains(help_in("onnxruntime-1.26", &checked), "update to onnxruntime-1.27");
    checked_free(&checked);
    check_text(&checked,
               "<ir_version: 8, opset_import: [\"\": 17]> g (float[3] x) => (y) <int64[2] p = {3, 0}> "
               "{ y = Pad<mode = \"reflect\">(x, p) }",
               (CheckOptions){0});
    assert_null(strstr(help_in("onnxruntime-1.20", &checked), "update"));
    checked_free(&checked);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_limit_that_changes_its_consequence_is_not_lifted)};
    if (make_folder(NULL))
        return 1;
    int failures = RUN_ROWS(forms, test_form) | cmocka_run_group_tests(tests, NULL, NULL);
    return failures | remove_folder(NULL);
}
