// The rewriter and what is built on it, apart from what single operators do with it.
#include "onnx/convert/opset_change.h"
#include "onnx/proto/export.h"
#include "onnx/rewrite/calls.h"
#include "onnx/rewrite/declare.h"
#include "tests/unit/conversion.h"
#include "tests/unit/files.h"

#define LOCAL(version) "\"\": " #version ", \"local\": 1"
#define FUNCTION(version) "\n<domain: \"local\", opset_import: [" LOCAL(version) "]> "

// Subgraphs that capture, a function with an attribute, declarations, and nodes that every older opset rewrites.
#define BUSY_MODEL                                                                                                     \
    IMPORTS(LOCAL(20))                                                                                                 \
    "(float[n,3] x, bool c) => (float[n,3] y, float[n,3] z) <float[3] w = {1, 2, 3}, float[n,3] g> {"                  \
    " g = Gelu(x) h = local.f<alpha=0.5>(g) k = local.f<alpha=0.25>(h)"                                                \
    " y = If(c) <then_branch = t () => (a) { a = Softmax(k) }, else_branch = e () => (b) { b = Mul(h, w) }>"           \
    " z = Scan(y) <num_scan_inputs=1, body = s (float[3] row) => (o) { m = Gelu(row) o = Add(m, w) }> }" FUNCTION(     \
        20) "f <alpha> (p) => (q) { r = Elu<alpha: float = @alpha>(p) q = Mish(r) }"

static Bytes saved(Checked *checked) {
    const char *path = path_in_folder(&checked->arena, "model.onnx");
    assert_null(document_save(&checked->document, path, (SaveOptions){0}, &checked->findings));
    return read_file(&checked->arena, path);
}

static Bytes exported(Checked *checked) {
    export_model(checked->model);
    return saved(checked);
}

// Every input is among its value's readers, and each value counts its readers and the outputs that it is.
static void assert_linked(const Model *model) {
    uint32_t *uses = NEW_ARRAY(model->arena, uint32_t, model->value_count);
    ValueList used = {0};
    EACH (graph, model->graphs) {
        EACH (output, (*graph)->outputs)
            PUSH(model->arena, used, *output);
        for (const Node *node = (*graph)->first; node; node = node->next)
            for (size_t i = 0; i < node->inputs.count; i++) {
                Value *input = node->inputs.items[i];
                if (!input)
                    continue;
                size_t listed = 0;
                EACH_READER (use, input) {
                    assert_false(use->node->is_erased);
                    listed += use->node == node && use_position(use) == i;
                }
                assert_int_equal(listed, 1);
                PUSH(model->arena, used, input);
            }
    }
    EACH (value, used)
        uses[(*value)->id]++;
    EACH (value, used) {
        assert_false((*value)->is_erased);
        assert_int_equal((*value)->uses, uses[(*value)->id]);
    }
}

static Rewriter *open_text(Checked *checked, const char *model) {
    check_text(checked, model, (CheckOptions){0});
    if (has_errors(&checked->findings))
        fail_msg("%s", findings_text(&checked->arena, &checked->findings));
    return open_rewriter(checked->analysis);
}

static void go_to_opset(Rewriter *r, int64_t version) {
    Opset *opset = COPY_ARRAY(r->arena, Opset, (&(Opset){ONNX_DOMAIN, version}), 1);
    OpsetChange change = begin_opset_change(r, &(Goal){.opsets = {opset, 1}}, false);
    change_all_nodes(&change);
    assert_int_equal(change.refused.count, 0);
    keep_opset_change(&change);
}

static void convert_a_little(Rewriter *r) {
    go_to_opset(r, 12);
}

static void inline_all(Rewriter *r) {
    assert_true(inline_functions(r, NULL));
}

static void inline_and_splice(Rewriter *r) {
    inline_all(r);
    r->analysis = check_rewritten(r, (CheckOptions){0}, NULL);
    go_to_opset(r, 7);
}

static void specialize_all(Rewriter *r) {
    assert_true(specialize_functions(r, NULL));
}

static void fix_and_declare(Rewriter *r) {
    declare_inferred_types(r);
    fix_size(r, (Binding){"n", 4});
}

typedef struct {
    const char *name;
    void (*change)(Rewriter *);
} Edit;

static const Edit edits[] = {
    {"another opset", convert_a_little},
    {"inlining", inline_all},
    {"a body that is spliced", inline_and_splice},
    {"specializing", specialize_all},
    {"declarations", fix_and_declare},
};

static void test_undo(void **state) {
    const Edit *edit = *state;
    Checked checked;
    Rewriter *r = open_text(&checked, BUSY_MODEL);
    Bytes before = saved(&checked);
    ModelMessage *stored = checked.document.message;
    Trial trial = begin_trial(&r->journal);
    edit->change(r);
    assert_true(check_rewritten(r, (CheckOptions){0}, NULL)->is_sound);
    assert_linked(checked.model);
    assert_false(same_bytes(exported(&checked), before));
    checked.document.message = stored;
    undo_trial(&r->journal, trial);
    assert_linked(checked.model);
    assert_true(same_bytes(exported(&checked), before));
    close_rewriter(r);
    checked_free(&checked);
}

static Value *pass_through(Builder *b, Site *s) {
    (void)b;
    return input_value(s, 0);
}

static Value *emit_and_decline(Builder *b, Site *s) {
    assert_non_null(EMIT(b, "Add", input_value(s, 0), const_scalar(b, ELEMENT_FLOAT, 1)));
    return NULL;
}

static Value *as_product(Builder *b, Site *s) {
    return EMIT(b, "Mul", input_value(s, 0)->producer->inputs.items[0], const_scalar(b, ELEMENT_FLOAT, -1));
}

static Value *as_two_nodes(Builder *b, Site *s) {
    return EMIT(b, "Abs", EMIT(b, "Relu", input_value(s, 0)));
}

static Value *as_sine(Builder *b, Site *s) {
    return EMIT(b, "Asinh", input_value(s, 0));
}

static Value *in_another_type(Builder *b, Site *s) {
    return cast_to(b, input_value(s, 0), ELEMENT_DOUBLE);
}

// `rewrite` becomes the only pattern of `op_type`. `expected` has each graph's nodes, with " | " between graphs.
typedef struct {
    const char *name, *op_type;
    Adapter rewrite;
    const char *model, *expected;
    size_t applications;
} Trying;

#define X "(float[2] x) => "
#define BRANCHES(then) "y = If(c) <then_branch = t () => (a) { " then " }, else_branch = e () => (b) { b = Abs(x) }>"

static const Trying tryings[] = {
    {"readers in a subgraph", "Identity", pass_through,
     "(float[2] x, bool c) => (y) { i = Identity(x) " BRANCHES("a = Neg(i)") " }", "If<*>(c) | Neg(x) | Abs(x)", 1},
    {"a subgraph's output keeps its copy", "Identity", pass_through,
     "(float[2] x, bool c) => (y) { " BRANCHES("a = Identity(x)") " }", "If<*>(c) | Identity(x) | Abs(x)", 0},
    {"an output that is read too", "Identity", pass_through, X "(i, y) { i = Identity(x) y = Neg(i) }",
     "Identity(x) Neg(x)", 1},
    {"an input that hides the new operand", "Identity", pass_through,
     "(float[2] x, float[3,2] s) => (y) { i = Identity(x) y = Scan(s) <num_scan_inputs=1, body = b (float[2] x) => (o) "
     "{ o = Sub(x, i) }> }",
     "Scan<*>(s) | Sub(x__1, x)", 1},
    {"what a declining pattern emitted", "Neg", emit_and_decline, X "(y) { y = Neg(x) }", "Neg(x)", 0},
    {"a result of another type", "Neg", in_another_type, X "(y) { y = Neg(x) }", "Neg(x)", 0},
    {"a constant in a function", "Neg", as_product,
     IMPORTS(LOCAL(18)) X "(y) { y = local.f(x) }" FUNCTION(18) "f (p) => (q) { r = Abs(p) q = Neg(r) }",
     "f(x) | Constant<*>() Mul(p, _)", 1},
    {"more nodes than before", "Neg", as_two_nodes, X "(y) { y = Neg(x) }", "Neg(x)", 0},
    {"an operator without a kernel", "Neg", as_sine, "(double[2] x) => (y) { y = Neg(x) }", "Neg(x)", 0},
    {"what was dead before stays", "Identity", pass_through, X "(y) { d = Abs(x) i = Identity(x) y = Neg(i) }",
     "Abs(x) Neg(x)", 1},
    {"what becomes dead goes", "Add", pass_through,
     X "(y) <float[2] w = {0, 0}> { d = Abs(w) s = Add(x, d) y = Neg(s) }", "Neg(x)", 1},
    {"an effect stays", "Add", pass_through,
     IMPORTS("\"\": 18, \"my\": 1") X "(y) { d = my.Log(x) s = Add(x, d) y = Neg(s) }", "Log(x) Neg(x)", 1},
    {"an effect in a subgraph stays", "Add", pass_through,
     IMPORTS("\"\": 18, \"my\": 1") "(float[2] x, bool c) => (z) { " BRANCHES(
         "a = my.Log(x)") " s = Add(x, y) z = Neg(s) }",
     "If<*>(c) Neg(x) | Log(x) | Abs(x)", 1},
};

static void test_pattern(void **state) {
    const Trying *test = *state;
    Checked checked;
    check_text(&checked, test->model, (CheckOptions){0});
    const Pattern *patterns = PATTERNS({"tried", "is tried", test->rewrite});
    EACH (version, registry_find(&checked.registry, ONNX_DOMAIN, test->op_type)->versions)
        version->row.patterns = patterns;
    Simplified *done = simplify_only_by(&checked, "tried");
    if (has_errors(&checked.findings))
        fail_msg("%s", findings_text(&checked.arena, &checked.findings));
    Buffer all = {.arena = &checked.arena};
    EACH (graph, checked.model->graphs)
        append(&all, "%s%s", all.length ? " | " : "", nodes_text(&checked, *graph));
    assert_matches(buffer_text(&all), test->expected);
    assert_int_equal(done->patterns.count ? done->patterns.items[0].count : 0, test->applications);
    EACH (initializer, checked.model->graph->initializers)
        assert_true((*initializer)->uses > 0);
    checked_free(&checked);
}

// Each model has a name that a careless conversion would define twice, or in the wrong scope.
typedef struct {
    const char *name, *model;
    Goal goal;
} Naming;

#define TO_OPSET(version)                                                                                              \
    {                                                                                                                  \
        .opsets = { &(Opset){ONNX_DOMAIN, version}, 1 }                                                                \
    }

static const Naming namings[] = {
    {"a spliced input that hid an outer name",
     OPSET(11) "(float[3,2] x) => (y) { y = Scan(x) <num_scan_inputs=1, body = b (float[2] x) => (o) <float[2] w = {1, "
               "2}, float[2] s> { s = Add(x, w) o = Neg(s) }> }",
     TO_OPSET(7)},
    {"a number too long to count on from",
     OPSET(20) X "(y, a__999999999, y__1000000000_Div, y__1000000001_Mul, y__1000000001_Div) { a__999999999 = Neg(x) "
                 "y__1000000000_Div = Neg(x) y__1000000001_Mul = Neg(x) y__1000000001_Div = Neg(x) y = Gelu(x) }",
     TO_OPSET(19)},
    {"the first numbers",
     OPSET(11) X "(y) { constant__1_int64 = Neg(x) constant__2_int64 = Neg(constant__1_int64) y = "
                 "Unsqueeze<axes=[0]>(constant__2_int64) }",
     TO_OPSET(13)},
    {"a stale declaration", OPSET(11) X "(y) <float[7] constant__1_int64> { y = Unsqueeze<axes=[0]>(x) }",
     TO_OPSET(13)},
    {"an inlined name",
     IMPORTS(LOCAL(18)) X
     "(y) { \"f__1/r\" = Neg(x) y = local.f(\"f__1/r\") }" FUNCTION(18) "f (p) => (q) { r = Neg(p) q = Neg(r) }",
     {.inline_functions = true}},
    {"a graph that a call passes",
     IMPORTS(LOCAL(18)) "(float[2] x, bool c) => (y) { y = local.f<g = t () => (r) { r = Neg(x) }>(c) }" FUNCTION(
         18) "f <g> (p) => (q) { r = Not(p) q = If(r) <then_branch: graph = @g, else_branch: graph = @g> }",
     {.inline_functions = true}},
    {"a graph that is a default",
     IMPORTS(LOCAL(18)) "(bool c) => (y) { y = local.f(c) }" FUNCTION(
         18) "f <g: graph = t () => (r) { r = Constant<value_int=1>() }> (p) => (q) { q = If(p) <then_branch: graph = "
             "@g, else_branch: graph = @g> }",
     {.inline_functions = true}},
};

static void test_names_stay_apart(void **state) {
    const Naming *test = *state;
    Checked checked;
    check_text(&checked, test->model, (CheckOptions){0});
    const Conversion *conversion = convert_checked(&checked, test->goal);
    if (has_errors(&checked.findings))
        fail_msg("%s", findings_text(&checked.arena, &checked.findings));
    assert_true(conversion->changes.count > 0);
    checked_free(&checked);
}

// F uses the graph `g` for both branches. Each expectation is a branch's nodes, once the calls are expanded.
typedef struct {
    const char *name, *call, *parameter;
    const char *inlined, *specialized; // NULL if the function cannot be specialized.
} Passing;

#define NEGATING(operand) "t () => (r) { r = Neg(" operand ") }"

static const Passing passings[] = {
    {"a default that reads the function's input", "local.F(c, x)", "g: graph = " NEGATING("p"), "Neg(x)", "Neg(p)"},
    {"a default that calls a function", "local.F(c, x)", "g: graph = t () => (r) { r = local.G(p) }", "Abs(x)",
     "G__1(p)"},
    {"a graph that reads what the call passes", "local.F<g = " NEGATING("x") ">(c, x)", "g", "Neg(x)", "Neg(p)"},
    {"a graph that reads something else", "local.F<g = " NEGATING("p") ">(c, x)", "g", "Neg(p)", NULL},
};

static const char *last_branch(Checked *checked, const Graph *graph) {
    return nodes_text(checked, graph->last->regions->graphs.items[1]);
}

static void test_passed_graph(void **state) {
    const Passing *test = *state;
    Arena arena = {0};
    Checked checked;
    check_text(&checked,
               text(&arena,
                    IMPORTS(LOCAL(18)) "(bool c, float[2] x, float[2] p) => (y) { y = %s }" FUNCTION(
                        18) "F <%s> (k, p) => (q) { q = If(k) <then_branch: graph = @g, else_branch: graph = @g> "
                            "}" FUNCTION(18) "G (a) => (b) { b = Abs(a) }",
                    test->call, test->parameter),
               (CheckOptions){0});
    Analysis *own = checked.analysis;
    SpecializedView view = open_specialized_view(own);
    assert_true((view.r != NULL) == (test->specialized != NULL));
    checked.analysis = view.analysis;
    if (view.r)
        assert_string_equal(last_branch(&checked, checked.model->graph->first->callee->body), test->specialized);
    close_specialized_view(view);
    checked.analysis = own;
    convert_checked(&checked, (Goal){.inline_functions = true});
    assert_false(has_errors(&checked.findings));
    assert_string_equal(last_branch(&checked, checked.model->graph), test->inlined);
    checked_free(&checked);
    arena_free(&arena);
}

static void test_default_that_calls_its_function(void **state) {
    (void)state;
    Checked checked;
    check_text(&checked,
               IMPORTS(LOCAL(18)) "(bool c) => (y) { y = local.F(c) }" FUNCTION(
                   18) "F <g: graph = t () => (r) { r = local.F(k) }> (k) => (q) { q = If(k) <then_branch: graph = @g, "
                       "else_branch: graph = @g> }",
               (CheckOptions){0});
    assert_null(open_specialized_view(checked.analysis).r);
    convert_checked(&checked, (Goal){.inline_functions = true});
    assert_contains(findings_text(&checked.arena, &checked.findings), "file/limit");
    checked_free(&checked);
}

static void test_leaving_ir_version_3(void **state) {
    (void)state;
    Checked checked;
    check_text(&checked,
               "<ir_version: 3, opset_import: [\"\": 9]> g (float[3,2] x) => (y) { y = Scan(x) <num_scan_inputs=1, "
               "body = b (float[2] row = {0, 0}, float[2] w = {1, 2}) => (o) { o = Add(row, w) }> }",
               (CheckOptions){0});
    convert_checked(&checked, (Goal){.ir_version = 7});
    assert_false(has_errors(&checked.findings));
    const Graph *body = checked.model->graphs.items[1];
    assert_int_equal(body->inputs.count, 1);
    assert_int_equal(body->initializers.count, 1);
    assert_string_equal(nodes_text(&checked, body), "Add(row, [1,2])");
    checked_free(&checked);
}

static void test_sizes_in_a_type_attribute(void **state) {
    (void)state;
    Checked checked;
    check_text(&checked, "(float[n] x) => (y, z) { y = Optional<type: type_proto = float[n,2,other]>() z = Neg(x) }",
               (CheckOptions){.bindings = {&(Binding){"n", 3}, 1}});
    convert_checked(&checked, (Goal){0});
    assert_string_equal(type_text(&checked.arena, checked.model->graph->first->attributes.items->type_value),
                        "float[3,2,?]");
    Bytes file = saved(&checked);
    assert_non_null(memmem(file.data, file.length, "other", strlen("other")));
    checked_free(&checked);
}

int main(void) {
    const struct CMUnitTest singles[] = {cmocka_unit_test(test_default_that_calls_its_function),
                                         cmocka_unit_test(test_leaving_ir_version_3),
                                         cmocka_unit_test(test_sizes_in_a_type_attribute)};
    return make_folder(NULL) ||
           (RUN_ROWS(edits, test_undo) | RUN_ROWS(tryings, test_pattern) | RUN_ROWS(namings, test_names_stay_apart) |
            RUN_ROWS(passings, test_passed_graph) | cmocka_run_group_tests(singles, NULL, NULL) | remove_folder(NULL));
}
