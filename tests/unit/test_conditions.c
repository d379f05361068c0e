// The language of conditions: what expressions come to, what findings say, and how mistakes are told.
#include "onnx/config/builtin_targets.h"
#include "onnx/config/files.h"
#include "onnx/target/check.h"
#include "tests/unit/conversion.h"

// `said` matches the target's findings, a line each. It is NULL if there must be none.
typedef struct {
    const char *name, *model, *limits, *said;
} Judgement;

#define POOL "(float[n,3,h,8] x) => (y) { y = MaxPool<kernel_shape = [3, 2], pads = [0, 1, 2, 1], ceil_mode = 1>(x) }"
#define SLICE                                                                                                          \
    "(float[4,6] x, int64[1] e) => (y) <int64[1] s = {2}, int64[1] a = {-1}> { r = Relu(x) y = Slice(r, s, e, a) }"
#define CLIP "(float[2] x) => (y) <float top = {0.1}> { y = Clip(x, , top) }"

// Unknown passes too, so a claim is true only if its opposite fails.
typedef struct {
    const char *claim, *model, *op_type;
    Truth truth;
} Statement;

#define BRANCH                                                                                                         \
    "(float[2] x, bool c) => (y) { y = If(c) <then_branch = a () => (p) { p = Relu(x) }, else_branch = b () => (q) { " \
    "q = Neg(x) }> }"

static const Statement statements[] = {
    {"kernel_shape in [[1, 1], [3, 2]] and kernel_shape not in [[3, 3], [2, 2]]", POOL, "MaxPool", YES},
    {"constant(data) == constant(starts)", SLICE, "Slice", NO},
    {"subgraphs == 2 and producer(results[0]) == 'Relu' and name(captures) == ['x']", BRANCH, "If", YES},
    {"static(shape(X)[[1, 3]]) and not static(shape(X)[2]) and ranked(X)", POOL, "MaxPool", YES},
    {"ranked(X)", "(float[] x) => (y) { y = Relu(x) }", "Relu", NO},
    {"ceil_mode == 1 and storage_order == 0", POOL, "MaxPool", YES},
    {"has(ceil_mode) and not has(storage_order) and not has(Indices)", POOL, "MaxPool", YES},
    {"auto_pad in ['NOTSET', 'VALID']", POOL, "MaxPool", YES},
    {"auto_pad not in ['NOTSET']", POOL, "MaxPool", NO},
    {"dilations == 1", POOL, "MaxPool", MAYBE},
    {"dilations == 1 or ceil_mode == 1", POOL, "MaxPool", YES},
    {"dilations == 1 and ceil_mode == 0", POOL, "MaxPool", NO},
    {"kernel_shape > 2", POOL, "MaxPool", NO},
    {"any(kernel_shape > 2) and all(kernel_shape >= 2)", POOL, "MaxPool", YES},
    {"pads[:2] != pads[2:]", POOL, "MaxPool", YES},
    {"pads == kernel_shape", POOL, "MaxPool", NO},
    {"pads < kernel_shape", POOL, "MaxPool", MAYBE},
    {"pads[len(pads)//2:] < kernel_shape", POOL, "MaxPool", YES},
    {"pads[-2] == 2 and pads[[1, 3]] == 1 and len(pads[3:1]) == 0 and pads[-9:99] == pads", POOL, "MaxPool", YES},
    {"pads[9] == 0", POOL, "MaxPool", MAYBE},
    {"sum(pads) == 4 and prod(kernel_shape) == 6 and min(pads) == 0 and max(pads) == 2", POOL, "MaxPool", YES},
    {"sum(pads > 0) == 3 and range(3) == [0, 1, 2]", POOL, "MaxPool", YES},
    {"-7 // 2 == -4 and -7 % 2 == 1 and 1 + 2 * 3 - 4 == 3 and 7.5 // 2 == 3 and 7.5 % 2 == 1.5", POOL, "MaxPool", YES},
    {"1 // 0 == 0", POOL, "MaxPool", MAYBE},
    {"rank(X) == 4 and shape(X)[1] == 3 and shape(Y)[0] == shape(X)[0] and type(outputs) == 'float'", POOL, "MaxPool",
     YES},
    {"(pads > 0) * (1 - (pads > 1)) == [0, 1, 0, 1]", POOL, "MaxPool", YES},
    {"uses(inputs) == 1 and not external(starts) and exporter != 'pytorch'", SLICE, "Slice", YES},
    {"rank(model_inputs) == [2, 1]", SLICE, "Slice", YES},
    {"name(readers(sources(data)[0])) == [name(data)] and len(readers(output)) == 0", SLICE, "Slice", YES},
    {"place(output) == place(data) + 1 and place(ends) == -1", SLICE, "Slice", YES},
    {"batched(X)", POOL, "MaxPool", NO},
    {"batched(data) and derived(shape) and not known(shape) and not derived(data)",
     "(float[n,3] x) => (y) { s = Shape(x) y = Reshape(x, s) }", "Reshape", YES},
    {"storage(data) == '' and storage(starts) != '' and shaped(ends) and not shaped(data)", SLICE, "Slice", YES},
    {"static(X)", POOL, "MaxPool", NO},
    {"shape(X)[2] >= 1", POOL, "MaxPool", YES},
    {"attributes in ['kernel_shape', 'pads']", POOL, "MaxPool", NO},
    {"opset >= 22 and subgraphs == 0 and not nested and fed(X) and returned(Y) and not returned(X)", POOL, "MaxPool",
     YES},
    {"constant(starts) and known(axes) and not constant(ends) and not known(data)", SLICE, "Slice", YES},
    {"axes % rank(data) == 1 and starts < shape(data)[axes] and size(data) == 24 and len(ends) == 1", SLICE, "Slice",
     YES},
    {"ends > 0", SLICE, "Slice", MAYBE},
    {"producer(data) == 'Relu' and producer(ends) == '' and fed(sources(data))", SLICE, "Slice", YES},
    {"rank(steps) == 1", SLICE, "Slice", MAYBE},
    {"max == 0.1 and max([max, 0.05]) > 0.07 and min([max, 0.05]) < 0.07", CLIP, "Clip", YES},
    {"constant(inputs[1:]) and len(inputs) == 3 and not has(min)", CLIP, "Clip", YES},
    {"activations == ['Relu'] and activation_alpha[0] > 1",
     "(float[1,1,2] x, float[1,2,2] w) => (y) { y = RNN<"
     "activations = [\"Relu\"], activation_alpha = [1.5], hidden_size = 2>(x, w, w) }",
     "RNN", YES},
    {"type(input_sequence) == 'sequence'", "(seq(float[2]) s) => (y) { y = SequenceLength(s) }", "SequenceLength", YES},
    {"rank(inputs) == 1 and any(empty(inputs))", "(float[2] a, float[0] b) => (y) { y = Concat<axis = 0>(a, b) }",
     "Concat", YES},
    {"max(indices) < 500",
     "(float[500] x) => (y) <int64 z = {0}, int64 n = {400}, int64 d = {1}> { i = Range(z, n, d) y "
     "= Gather(x, i) }",
     "Gather", YES},
};

static const Judgement judgements[] = {
    {"a finding tells what was read", POOL, NEEDS("MaxPool", "rank(X) == 3 or kernel_shape[0] < 3"),
     "*npu runs MaxPool only if rank(X) == 3 or kernel_shape[0] < 3; here rank(X) is 4 and kernel_shape[0] is 3*"},
    {"every broken condition is told", POOL,
     CONDITIONS(ONLY_IF("MaxPool", "ceil_mode == 0") "," ONLY_IF("MaxPool", "pads == 0")),
     "*ceil_mode is 1*pads is [0,1,2,1]*"},
    {"a case that is not selected", POOL,
     CONDITIONS("{\"operators\": [\"MaxPool\"], \"when\": \"ceil_mode == 0\", \"require\": \"pads == 0\"}")},
    {"a case that is never taken", POOL, CONDITIONS("{\"operators\": [\"MaxPool\"], \"when\": \"ceil_mode == 1\"}"),
     "target/condition*npu does not run MaxPool where ceil_mode == 1*"},
    {"a wrong result, in its own words", POOL,
     CONDITIONS("{\"operators\": [\"MaxPool\"], \"require\": \"ceil_mode == 0\", \"otherwise\": \"wrong\", "
                "\"meaning\": \"it rounds down\", \"help\": \"pad it\"}"),
     "target/wrong-result*npu gives wrong results for MaxPool unless it rounds down*pad it*"},
    {"a symbol gives a requirement", POOL, NEEDS("MaxPool", "shape(X)[2] <= 64"),
     "target/requirement*npu runs MaxPool only if h <= 64*"},
    {"a selection by a symbol", POOL,
     CONDITIONS("{\"operators\": [\"MaxPool\"], \"when\": \"shape(X)[0] > 8 and shape(X)[2] > 9\"}"),
     "target/requirement*only if n <= 8 or h <= 9*"},
    {"an empty batch is not worth a note", POOL, "\"empty_tensors\": false"},
    {"a spared operator", SLICE, CONDITIONS("{\"except\": [\"Slice\"], \"require\": \"rank(inputs) == 4\"}"),
     "*npu runs Relu only if*"},
    {"a constant", CLIP, CONDITIONS("{\"of\": \"constants\", \"require\": \"rank(value) > 0\"}"),
     "*npu takes a constant only if rank(value) > 0; here rank(value) is 0*"},
    {"an input", SLICE, CONDITIONS("{\"of\": \"inputs\", \"when\": \"type(value) == 'int64'\"}"),
     "*npu does not take an input where type(value) == 'int64'*"},
    {"an output", SLICE, CONDITIONS("{\"of\": \"outputs\", \"require\": \"static(value)\"}"),
     "*takes an output only if static(value); here value is 'y' and shape(value) is [4,?]*"},
    {"an attribute from a function's caller",
     IMPORTS("\"\": 18, \"local\": 1") "(float[2,2] x) => (y) { y = local.F<a = 1>(x) } <domain: \"local\", "
                                       "opset_import: [\"\": 18]> F <a> (p) => (q) { q = Softmax<axis: int = @a>(p) }",
     NEEDS("Softmax", "axis == 1 and not constant(input)")},
};

static const char *findings_of(Checked *checked, const char *limits) {
    Findings found = {0};
    check_target(target_with(&checked->registry, limits), checked->analysis, BEFORE_CONVERTING, &found);
    const char *said = findings_text(&checked->arena, &found);
    findings_free(&found);
    return said;
}

static bool is_refuted(Checked *checked, const char *op_type, const char *claim) {
    return strstr(findings_of(checked, text(&checked->arena, NEEDS("%s", "%s"), op_type, claim)), "target/condition");
}

static void test_statement(void **state) {
    const Statement *it = *state;
    Checked checked;
    check_text(&checked, it->model, (CheckOptions){0});
    assert_false(has_errors(&checked.findings));
    assert_int_equal(is_refuted(&checked, it->op_type, it->claim), it->truth == NO);
    assert_int_equal(is_refuted(&checked, it->op_type, text(&checked.arena, "not (%s)", it->claim)), it->truth == YES);
    checked_free(&checked);
}

static void test_judgement(void **state) {
    const Judgement *it = *state;
    Checked checked;
    check_text(&checked, it->model, (CheckOptions){0});
    assert_false(has_errors(&checked.findings));
    assert_matches(findings_of(&checked, it->limits), it->said ? it->said : "");
    checked_free(&checked);
}

typedef struct {
    const char *said, *limits;
} Mistake;

static const Mistake mistakes[] = {
    {"did you mean \"dilations\"?", NEEDS("Conv", "dilation == 1")},
    {"a text needs quotes", NEEDS("Pad", "mode != wraparound")},
    {"there is no function \"dims\"", NEEDS("Conv", "dims(X) == 4")},
    {"max takes one argument", NEEDS("Conv", "max(group, 1) == 1")},
    {"write \"==\"", NEEDS("Conv", "group = 1")},
    {"join two comparisons", NEEDS("Conv", "1 < group < 3")},
    {"a list in square brackets", NEEDS("Conv", "group in (1, 2)")},
    {"there is no \"False\"", NEEDS("Conv", "constant(W) == False")},
    {"there is no type 'float32'", NEEDS("Conv", "type(X) in ['float16', 'float32']")},
    {"\"to\" is a number and \"'float16'\" a text", NEEDS("Cast", "to != 'float16'")},
    {"\"group\" is no operand, so it has no rank", NEEDS("Conv", "rank(group) == 7")},
    {"\"auto_pad\" is no number", NEEDS("Conv", "auto_pad + 1 > 0")},
    {"has takes one name", NEEDS("Conv", "has([B, W])")},
    {"\")\" is missing at the end", NEEDS("Conv", "(group == 1")},
    {"\",\" or \"]\" must come before", NEEDS("Conv", "group in [1 2]")},
    {"\"in\" must come before", NEEDS("Conv", "group not 1")},
    {"a closing quote is missing", NEEDS("Conv", "auto_pad == 'VALID")},
    {"a name, number, text or list is missing", NEEDS("Conv", "")},
    {"neither true nor false", NEEDS("Conv", "rank(X) == 4 and group")},
    {"there is no operator \"Conv2d\"", NEEDS("Conv2d", "group == 1")},
    {"the key \"require\" is missing", CONDITIONS("{\"operators\": [\"Conv\"]}")},
    {"needs its operator under \"operators\"", CONDITIONS("{\"require\": \"kernel_shape == 3\"}")},
    {"only a condition of nodes names operators",
     CONDITIONS("{\"of\": \"inputs\", \"operators\": [\"Conv\"], \"require\": \"static(value)\"}")},
    {"\"operators\" or \"except\", not both",
     CONDITIONS("{\"operators\": [\"Conv\"], \"except\": [\"Relu\"], \"require\": \"nested\"}")},
    {"this list is empty", CONDITIONS("{\"operators\": [], \"require\": \"nested\"}")},
    {"only in a target with \"falls_back_to\"", CONDITIONS("{\"when\": \"nested\", \"otherwise\": \"fallback\"}")},
    {"\"extends\" or \"falls_back_to\", not both", "\"extends\": \"onnxruntime\", \"falls_back_to\": \"onnxruntime\""},
};

static void test_mistake(void **state) {
    const Mistake *it = *state;
    Registry registry = builtin_registry();
    Target *target;
    Bytes file = bytes_of(text(&registry.arena, "{\"target_version\": 1, %s}", it->limits));
    const char *mistake = read_target_file(&registry, "npu.json", file, &target);
    assert_contains(mistake ? mistake : "", it->said);
    registry_free(&registry);
}

static void builtin_targets_have_no_mistake(void **state) {
    (void)state;
    Registry registry = builtin_registry();
    const char *mistake = verify_builtin_targets(&registry);
    assert_string_equal(mistake ? mistake : "", "");
    registry_free(&registry);
}

static void a_requirement_joins_those_of_the_model(void **state) {
    (void)state;
    Checked checked;
    check_text(&checked, "(float[n] x) => (y) { y = Relu(x) }", (CheckOptions){0});
    findings_of(&checked, NEEDS("Relu", "size(X) % 4 == 0"));
    assert_string_equal(summarize(&checked), "float[n] if n % 4 == 0");
    checked_free(&checked);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(builtin_targets_have_no_mistake),
                                       cmocka_unit_test(a_requirement_joins_those_of_the_model)};
    return RUN_ROWS(statements, test_statement) | RUN_ROWS(judgements, test_judgement) |
           RUN_ROWS(mistakes, test_mistake) | cmocka_run_group_tests(tests, NULL, NULL);
}
