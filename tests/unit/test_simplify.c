// Simplifying where the nodes of the main graph do not tell all: weights, scopes, functions and names.
#include "onnx/proto/pieces.h"
#include "onnx/simplify/pattern.h"
#include "tests/unit/conversion.h"

#define LOCAL "\"\": 18, \"local\": 1"
#define FUNCTION "\n<domain: \"local\", opset_import: [" LOCAL "]> "
#define IF(yes, no) "If(c) <then_branch = t () => (o) { " yes " }, else_branch = e () => (o) { " no " }>"

// In the model, @ stands for `count` numbers that count up from 0, modulo 101; and $ for the same with another last
// one.
typedef struct {
    const char *name, *model;
    const char *expected; // Each graph's nodes, with " | " between graphs.
    int count;
    int64_t bytes; // Of the constants that are left, if not 0.
} Whole;

static const char *with_numbers(Arena *arena, const char *model, int count) {
    Buffer out = {.arena = arena};
    for (const char *at = model; *at; at++)
        if (*at != '@' && *at != '$')
            append_bytes(&out, at, 1);
        else
            for (int i = 0; i < count; i++)
                append(&out, "%s%d", i ? "," : "", *at == '$' && i == count - 1 ? -1 : i % 101);
    return buffer_text(&out);
}

static const Simplified *simplify_text(Checked *checked, const char *model, int count) {
    Arena scratch = {0};
    check_text(checked, with_numbers(&scratch, model, count), (CheckOptions){0});
    const Conversion *conversion = convert_checked(checked, (Goal){.simplify = true});
    if (has_errors(&checked->findings))
        fail_msg("%s", findings_text(&checked->arena, &checked->findings));
    arena_free(&scratch);
    return conversion->simplified;
}

static const Whole wholes[] = {
    {"a weight that one node reads twice", "() => (y) <float[30,10] w = {@}> { t = Neg(w) y = Mul(t, t) }",
     "Identity(*)", 300, 1200},
    {"a tied weight", "(int64[n] i) => (e, y) <float[30,10] w = {@}> { e = Gather(w, i) y = Transpose(w) }",
     "Gather(w, i) Transpose(w)", 300, 1200},
    {"a weight that is divided",
     "(float[150] x) => (y) <float[300] w = {@}, int64[1] z = {0}, int64[1] m = {150}, int64[1] e = {300}> { a = "
     "Slice(w, z, m) b = Slice(w, m, e) p = Mul(x, a) y = Add(p, b) }",
     "Mul(x, a) Add(_, b)", 300, 1200},
    {"a weight in 8 bits", "(float[300] x) => (y) <int8[300] q = {@}> { w = Cast<to=1>(q) y = Mul(x, w) }",
     "Cast<to=1>(q) Mul(x, _)", 300, 300},
    {"equal weights",
     "(float[300] x) => (y) <float[300] a = {$}, float[300] b = {@}, float[300] c = {@}> { y = Sum(x, a, b, c) }",
     "Sum(x, a, b, b)", 300, 2400},
    {"a small table is stored",
     "(float[1,1] x) => (y) <float[32,1] a = {@}, float[32] b = {@}> { g = Add(a, b) y = Mul(x, g) }", "Mul(x, g)", 32,
     4096},
    {"tables that are too large together",
     "(float[1,1] x) => (y) <float[60,1] a = {@}, float[60] b = {@}> { g = Add(a, b) h = Sub(a, b) k = Mul(a, b) y = "
     "Sum(x, g, h, k) }",
     "Add(a, b) Sub(a, b) Mul(a, b) Sum(*)", 60, 480},
    {"a huge constant", "() => (y) <int64[2] s = {1000000000, 1000000000}> { f = ConstantOfShape(s) y = ReduceSum(f) }",
     "ConstantOfShape(*) ReduceSum(_)"},
    {"an outer result in a branch",
     "(float[2] x, bool c) => (y, a) { a = Exp(x) y = " IF("e = Exp(x) o = Neg(e)", "o = Exp(x)") " }",
     "Exp(x) If<*>(c) | Neg(_) | Identity(_)"},
    {"a branch keeps its short lists",
     "(float[2] x, bool c) => (y) <int64[1] a = {0}> { u = ReduceMax(x, a) y = " IF(
         "k = Constant<value_ints=[0]>() o = ReduceMin(x, k)", "o = Abs(u)") " }",
     "ReduceMax(x, [0]) If<*>(c) | ReduceMin(x, [0]) | Abs(_)", 0, 16},
    {"a branch's result stays in the branch",
     "(float[2] x, bool c) => (y, a) { y = " IF("o = Exp(x)", "o = Exp(x)") " a = Exp(x) }",
     "If<*>(c) Exp(x) | Exp(x) | Exp(x)"},
    {"a constant whose name a branch had before",
     "(float[2] x, bool c) => (z) { y = " IF("k = Exp(x) o = Neg(k)",
                                             "o = Abs(x)") " k = Constant<value_float=2.0>() z = Mul(y, k) }",
     "If<*>(c) Mul(_, 2) | Exp(x) Neg(_) | Abs(x)"},
    {"an output whose name a branch had before",
     "(float[2] x, bool c) => (y, k) { a = Sin(x) y = " IF("k = Exp(a) o = Neg(k)", "o = Abs(x)") " k = Identity(a) }",
     "Sin(x) If<*>(c) Identity(_) | *"},
    {"a loop's state is no constant",
     "(float x) => (y) <int64 n = {3}, float one = {1}> { y = Loop(n, , one) <body = b (int64 i, bool c, float k) => "
     "(bool d, float l) { d = Identity(c) p = Mul(x, k) l = Mul(p, one) }> }",
     "Loop<*>(3, , 1) | Identity(c) Mul(x, k)"},
    {"what feeds a branch that cannot run",
     "(float[2] x, bool c) => (y) <float[3] k = {1,2,3}> { s = Shape(k) e = ConstantOfShape(s) y = " IF(
         "o = Add(x, e)", "o = Abs(x)") " }",
     "Shape([1,2,3]) ConstantOfShape(_) If<*>(c) | Add(x, _) | Abs(x)"},
    {"a normalized weight",
     "(float[3,100] x) => (y) <float[3,100] v = {@}, int64[1] a = {1}> { n = ReduceL2(v, a) w = Div(v, n) y = Mul(x, "
     "w) }",
     "Mul(x, w)", 300, 1200},
    {"a small weight in 8 bits", "(float[20] x) => (y) <int8[20] q = {@}> { w = Cast<to=1>(q) y = Mul(x, w) }",
     "Cast<to=1>(q) Mul(x, _)", 20},
    {"random draws", "() => (y) { a = RandomUniform<shape=[2]>() b = RandomUniform<shape=[2]>() y = Sub(a, b) }",
     "RandomUniform<*>() RandomUniform<*>() Sub(_, _)"},
    {"an unknown operator stays",
     IMPORTS("\"\": 18, \"my\": 1") "(float[2] x) => (y) <float[2] d> { d = my.Log(x) s = Shape(d) y = Expand(x, s) e "
                                    "= my.Log(x) }",
     "Log(x) Shape(_) Expand(x, _) Log(x)"},
    {"a function with one shape",
     IMPORTS(LOCAL) "(float[2] x) => (y) { a = local.f(x) y = local.f(a) }" FUNCTION
                    "f (p) => (q) { s = Size(p) t = Cast<to=1>(s) q = Mul(p, t) }",
     "f(x) f(_) | Constant<*>() Mul(p, _)"},
    {"a function with two",
     IMPORTS(LOCAL) "(float[2] x, float[3] z) => (a, b) { a = local.f(x) b = local.f(z) }" FUNCTION
                    "f (p) => (q) { s = Size(p) t = Cast<to=1>(s) i = Identity(t) q = Mul(p, i) }",
     "f(x) f(z) | Size(p) Cast<to=1>(_) Mul(p, _)"},
    {"a function that only dead nodes call",
     IMPORTS(LOCAL) "(float[2] x) => (y) { d = local.f(x) y = Neg(x) }" FUNCTION
                    "f (p) => (q) { q = local.h(p) }" FUNCTION "h (p) => (q) { q = Abs(p) }",
     "Neg(x)"},
};

static void test_whole(void **state) {
    const Whole *test = *state;
    Checked checked;
    const Simplified *done = simplify_text(&checked, test->model, test->count);
    Buffer all = {.arena = &checked.arena};
    EACH (graph, checked.model->graphs)
        append(&all, "%s%s", all.length ? " | " : "", nodes_text(&checked, *graph));
    assert_matches(buffer_text(&all), test->expected);
    if (test->bytes)
        assert_int_equal(done->after.constant_bytes, test->bytes);
    int64_t removed = 0;
    EACH (pattern, done->patterns)
        removed += pattern->removed.nodes;
    assert_int_equal(removed, done->before.nodes - done->after.nodes);
    assert_int_equal(convert_checked(&checked, (Goal){.simplify = true})->simplified->patterns.count, 0);
    checked_free(&checked);
}

// The weight is longer than a piece, and takes two recipes: the Transpose and the factor of each column.
static void test_lazy_weight(void **state) {
    (void)state;
    enum { ROWS = 3, COLUMNS = 30011 };
    Checked checked;
    simplify_text(&checked,
                  "(float[n,30011] x) => (y) <float[3,30011] w = {@}, float[3] k = {1,2,3}> { t = Transpose(w) "
                  "[product] p = Gemm(x, t) [scaling] y = Mul(p, k) }",
                  ROWS * COLUMNS);
    assert_string_equal(checked.model->graph->first->name, "product");
    const Tensor *weight = constant_tensor(checked.analysis, checked.model->graph->first->inputs.items[1]);
    assert_int_equal(recipe_depth(weight), 2);
    TensorReader reader;
    open_reader(&reader, &checked.document, weight);
    for (Piece piece; next_piece(&reader, &piece);)
        for (size_t i = 0; i < piece.count; i++) {
            size_t row = (piece.first + i) % ROWS, column = (piece.first + i) / ROWS;
            assert_true(((const float *)(const void *)piece.data)[i] ==
                        (float)((row * COLUMNS + column) % 101 * (row + 1)));
        }
    assert_int_equal(reader.done, ROWS * COLUMNS);
    close_reader(&reader);
    checked_free(&checked);
}

static void test_false_size(void **state) {
    (void)state;
    Checked checked;
    simplify_text(&checked,
                  "(float[2] x) => (float[7] y) <float k = {2}> { e = Exp(k) f = Floor(e) s = Cast<to=7>(f) a = "
                  "Constant<value_ints=[0]>() u = Unsqueeze(s, a) z = ConstantOfShape(u) y = Concat<axis=0>(x, z) }",
                  0);
    assert_string_equal(type_text(&checked.arena, &checked.model->graph->declared_outputs.items[0]->type), "float[?]");
    checked_free(&checked);
}

int main(void) {
    const struct CMUnitTest others[] = {cmocka_unit_test(test_lazy_weight), cmocka_unit_test(test_false_size)};
    return RUN_ROWS(wholes, test_whole) | cmocka_run_group_tests(others, NULL, NULL);
}
