// --fix: what it repairs, what it must not, and that `fixable` foretells which. test_rules.c has each rule's example.
#include "onnx/repair/outlook.h"
#include "tests/unit/conversion.h"

typedef struct {
    const char *name, *model;
    const char *expected; // The repairs, then the main graph's nodes. Or "refused: " and the rules that block.
    const char *output;   // The declared type of the first output, if that matters.
} Mending;

#define HEAD(ir, opsets) "<ir_version: " #ir ", opset_import: [" opsets "]> g "
#define RELU "(float[2] x) => (float[2] y) { y = Relu(x) }"
#define IF(then, otherwise) "If(c) <then_branch = yes () => " then ", else_branch = no () => " otherwise ">"

static const Mending rows[] = {
    {"a sound model", RELU, "| Relu(x)"},
    {"an order that is kept where it can be",
     "(float[2] x) => (float[2] y, float[2] z) { z = Abs(x) y = Neg(t) t = Relu(x) }",
     "sorted the nodes of 1 graph | Abs(x) Relu(x) Neg(_)"},
    {"a value that a branch reads too early",
     "(bool c, float[2] x) => (float[2] y) { y = " IF("(a) { a = Neg(b) b = Neg(t) }",
                                                      "(e) { e = Neg(x) }") " t = Relu(x) }",
     "sorted the nodes of 2 graphs | Relu(x) If<*>(c)"},
    {"sorting that brings an outer name before a branch",
     "(bool c, float[2] x) => (float[2] y) { y = " IF("(t) { t = Neg(u) }",
                                                      "(e) { e = Neg(x) }") " t = Abs(x) u = Relu(t) }",
     "sorted the nodes of 1 graph; renamed 1 value in subgraphs | Abs(x) Relu(_) If<*>(c)"},
    {"a branch that reads a name before it writes it",
     "(bool c, float[2] x) => (float[2] y) { y = " IF("(a) { a = Neg(x) x = Constant<value_floats = [1.0, 2.0]>() }",
                                                      "(e) { e = Neg(x) }") " }",
     "refused: graph/shadowed graph/unsorted"},
    {"an initializer that hides what the other branch reads",
     "(bool c, float[2] x) => (float[2] y) { y = " IF("(a) <float[2] x = {1, 2}> { a = Neg(x) }",
                                                      "(e) { e = Neg(x) }") " }",
     "| *"},
    {"an outer value that a branch returns under a stale type",
     "(bool c, float[2] x) => (float[2] y) { y = " IF("(int64[1] x) {}", "(e) { e = Neg(x) }") " }",
     "copied 1 outer value that subgraphs return; renewed 1 declared type | *"},
    {"a cycle", "(float[2] x) => (float[2] y) { t = Add(x, y) y = Relu(t) }", "refused: graph/cycle"},
    {"a dead cycle", "(float[2] x) => (float[2] y) { a = Neg(b) b = Neg(a) y = Relu(x) }",
     "removed 2 nodes that no output depends on | Relu(x)"},
    {"a dead node that is at fault",
     "(float[2] x) => (float[2] y) <float[3] w = {1, 2, 3}> { d = Add(x, w) y = Relu(x) }",
     "removed 1 node that no output depends on; removed 1 initializer that nothing reads | Relu(x)"},
    {"an unknown node that may have effects",
     IMPORTS("\"\": 18, \"vendor\": 1") "(float[2] x) => (float[2] y) { d = vendor.Log(x) y = Relu(x) }",
     "| Log(x) Relu(x)"},
    {"an initializer twice",
     "(float[2] x) => (float[2] y) <float[2] w = {1, 2}, float[2] w = {1, 2}> { y = Add(x, w) }",
     "removed 1 repeated definition | Add(x, [1,2])"},
    {"two that differ in the sign of a zero",
     "(float[2] x) => (float[2] y) <float[2] w = {1, 0.0}, float[2] w = {1, -0.0}> { y = Div(x, w) }",
     "refused: graph/duplicate"},
    {"two that differ in shape", "(float[2] x) => (y) <float[2] w = {1, 2}, float[2,1] w = {1, 2}> { y = Add(x, w) }",
     "refused: graph/duplicate"},
    {"a node twice", "(float[2] x) => (float[2] y) { y = Relu(x) y = Relu(x) }",
     "removed 1 repeated definition | Relu(x)"},
    {"a random node twice", "(float[2] x) => (float[2] y) { y = RandomUniformLike(x) y = RandomUniformLike(x) }",
     "refused: graph/duplicate"},
    {"a rival, which nothing seems to read", "(float[2] x) => (float[2] y) { t = Relu(x) t = Abs(x) y = Neg(t) }",
     "refused: graph/duplicate"},
    {"a stale output", "(float[n,4] x) => (float[rows,5] y) { y = Relu(x) }", "renewed 1 declared shape | Relu(x)",
     "float[?,4]"},
    {"a stale chain", "(float[2] x) => (double[3] y) <float[7] a, int32[2] b> { a = Neg(x) b = Neg(a) y = Neg(b) }",
     "renewed 2 declared types; renewed 1 declared shape | *", "float[2]"},
    {"a sequence declared as a tensor", "(float[2] x) => (float[2] y) { y = SequenceConstruct(x) }",
     "renewed 1 declared type | *", "seq(float[2])"},
    {"a declaration that only another one contradicts",
     IMPORTS("\"\": 18, \"vendor\": 1") "(float[2] x) => (float[3] y) <float[2] t> { t = vendor.Op(x) y = Relu(t) }",
     "refused: shape/declared"},
    {"a missing import of one opset", "(float[2] x) => (float[2] y) { y = com.microsoft.Gelu(x) }",
     "imported opset 1 of com.microsoft | Gelu(x)"},
    {"a missing import that hides a fault", "(float[2] x) => (float[2] y) { y = com.microsoft.BiasGelu(x) }",
     "refused: convert/invalid"},
    {"a missing import of an unknown domain", "(float[2] x) => (float[2] y) { y = vendor.Op(x) }",
     "refused: opset/import"},
    {"a missing import of a function",
     "(float[2] x) => (float[2] y) { y = local.F(x) } <domain: \"local\"> F (a) => (b) { b = Relu(a) }",
     "imported opset 1 of local; gave functions 1 import of the model | F(x)"},
    {"no opset, and one meaning", "<ir_version: 8> g " RELU, "imported opset 18 of ai.onnx | Relu(x)"},
    {"no opset, and two meanings",
     "<ir_version: 8> g (float[2,3,4] x) => (float[2,3,4] y) { y = Softmax<axis = 1>(x) }", "refused: opset/import"},
    {"an opset too high", OPSET(18) "(float[1,2] x) => (float[2] y) { y = Squeeze<axes = [0]>(x) }",
     "imported opset 12 of ai.onnx in place of 18 | Squeeze<axes=[0]>(x)"},
    {"an opset that would change a valid node",
     OPSET(12) "(float[2,3,4] x) => (float[2,3,4] y) { t = Softmax<axis = 1>(x) y = HardSwish(t) }",
     "refused: operator/too-new"},
    {"an opset with the standard operator, not ONNX Runtime's",
     OPSET(12) "(float[2] x) => (float[2] y) { t = LayerNormalization(x, x) y = HardSwish(t) }",
     "imported opset 17 of ai.onnx in place of 12 | *"},
    {"no opset for all nodes",
     OPSET(13) "(float[1,2] x) => (float[2] y) { t = Squeeze<axes = [0]>(x) y = HardSwish(t) }",
     "refused: operator/too-new attribute/unknown"},
    {"two imports with two meanings",
     IMPORTS("\"\": 13, \"\": 12") "(float[2,3,4] x) => (float[2,3,4] y) { y = Softmax<axis = 1>(x) }", "| *"},
    {"two imports of which the last is the higher",
     IMPORTS("\"\": 12, \"\": 13") "(float[2,3,4] x) => (float[2,3,4] y) { y = Softmax<axis = 1>(x) }",
     "dropped 1 repeated import | *"},
    {"IR version 3 with its own opset",
     HEAD(3, "\"\": 8") "(float[2] x, float[2] w = {1, 2}) => (float[2] y) { y = Add(x, w) }", "| Add(x, w)"},
    {"IR version 3 with a later opset",
     HEAD(3, "\"\": 13") "(float[2] x, float[2] w = {1, 2}) => (float[2] y) { y = Add(x, w) }",
     "raised the IR version from 3 to 7; took 1 initializer out of the inputs | Add(x, [1,2])"},
    {"a target that becomes a constant", "(float[6] x, int64[2] s = {2, 3}) => (float[3,2] y) { y = Reshape(x, s) }",
     "took 1 initializer out of the inputs; renewed 1 declared shape | *", "float[2,3]"},
    {"a misspelt attribute that runtimes ignore",
     "(float[2] x) => (float[2] y) { y = LayerNormalization<epsion = 0.1>(x, x) }",
     "removed 1 attribute without effect | LayerNormalization(x, x)"},
    {"a misspelt attribute that they refuse", "(float[2] x) => (float[2] y) { y = Elu<alfa = 0.1>(x) }",
     "refused: attribute/unknown"},
    {"pads of 0 beside auto_pad",
     "(float[1,1,4] x, float[1,1,3] w) => (y) { y = Conv<auto_pad = \"SAME_UPPER\", pads = [0, 0]>(x, w) }",
     "removed 1 attribute without effect | Conv<auto_pad=\"SAME_UPPER\">(x, w)"},
    {"other pads beside auto_pad",
     "(float[1,1,4] x, float[1,1,3] w) => (y) { y = Conv<auto_pad = \"VALID\", pads = [1, 1]>(x, w) }",
     "refused: attribute/value"},
};

static const char *outcome_of(Checked *checked, const Conversion *conversion) {
    Buffer out = {.arena = &checked->arena};
    if (has_errors(&checked->findings)) {
        append_string(&out, "refused:");
        EACH (finding, checked->findings.list)
            if (finding_severity(finding) == SEVERITY_ERROR)
                append(&out, " %s", rules[finding->rule].name);
        return out.data;
    }
    EACH (repair, conversion->repairs)
        append(&out, "%s%s", repair->action,
               repair + 1 < conversion->repairs.items + conversion->repairs.count ? "; " : " ");
    append(&out, "| %s", nodes_text(checked, checked->analysis->model->graph));
    return out.data;
}

static void test_mending(void **state) {
    const Mending *test = *state;
    Checked checked;
    Arena scratch = {0};
    check_text(&checked, text(&scratch, "%s%s", *test->model == '(' ? OPSET(18) : "", test->model), (CheckOptions){0});
    assert_non_null(checked.model);
    mark_fixable(checked.analysis, &checked.findings);
    bool is_foretold = true;
    EACH (finding, checked.findings.list)
        is_foretold &= finding->fixable || finding_severity(finding) != SEVERITY_ERROR;
    const Conversion *conversion = convert_model(&checked.analysis, &(Goal){.fix = true}, &checked.findings);
    assert_matches(outcome_of(&checked, conversion), test->expected);
    assert_int_equal(is_foretold, !has_errors(&checked.findings));
    if (test->output)
        assert_string_equal(type_text(&checked.arena, &checked.analysis->model->graph->declared_outputs.items[0]->type),
                            test->output);
    if (is_foretold)
        assert_int_equal(convert_model(&checked.analysis, &(Goal){.fix = true}, &checked.findings)->repairs.count, 0);
    checked_free(&checked);
    arena_free(&scratch);
}

int main(void) {
    return RUN_ROWS(rows, test_mending);
}
