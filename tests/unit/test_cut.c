// Cutting a model with --inputs and --outputs.
#include "tests/unit/reshaping.h"

#define CHAIN "(float[n,4] x, float[4] m) => (float[n,4] y) { [first] a = Relu(x) b = Mul(a, m) y = Neg(b) }"
#define VENDOR IMPORTS("\"\": 18, \"vendor\": 1")
#define BROKEN "(float[2] x) => (y) <float[3] w = {1, 2, 3}, float[3] b> { a = Relu(x) b = Add(a, w) y = Neg(b) }"

static const Reshaping rows[] = {
    {"a head", CHAIN, ">a", "x: float[n,4] => a: float[n,4] | Relu(x)"},
    {"a tail", CHAIN, "<a", "a: float[n,4] m: float[4] => y: float[n,4] | Mul(a, m) Neg(_)"},
    {"the order of the names", CHAIN, "<m <a >y,b", "m: float[4] a: float[n,4] => y: float[n,4] b: float[n,4] | *"},
    {"a named input that is not read", CHAIN, "<b,x", "b: float[n,4] x: float[n,4] => y: float[n,4] | Neg(b)"},
    {"an input that is the output", CHAIN, "<y", "y: float[n,4] => y: float[n,4] | "},
    {"a name twice", CHAIN, ">a,a", "x: float[n,4] => a: float[n,4] | Relu(x)"},
    {"a name with a comma", "(float[2] x) => (y) { \"a,b\" = Relu(x) y = Neg(\"a,b\") }", ">a,b",
     "* => a,b: float[2] | Relu(x)"},
    {"one of two results", "(float[4] x) => (y) { a, b = Split<num_outputs = 2>(x) y = Add(a, b) }", "<a",
     "a: float[2] x: float[4] => * | Split<num_outputs=2>(x) Add(a, _)"},
    {"a weight", "(float[2] x) => (y) <float[2] w = {1, 2}> { y = Add(x, w) }", "<w",
     "w: float[2] x: float[2] => * | Add(x, w)"},
    {"a default", "(float[2] x, float[2] w = {1, 2}) => (y) { y = Add(x, w) }", "<w",
     "w: float[2] x: float[2] => * | Add(x, w)"},
    {"a formula", "(float[n] x) => (y) { t = Concat<axis = 0>(x, x) y = Neg(t) }", "<t",
     "t: float[*2*n*] => * | Neg(t)"},
    {"a value that a branch reads",
     "(bool c, float[2] x) => (y) { t = Relu(x) y = If(c) <then_branch = yes () => (a) { a = Neg(t) }, "
     "else_branch = no () => (b) { b = Abs(t) }> }",
     "<t", "t: float[2] c: bool[] => * | If<*>(c)"},
    {"an unknown operator at the end", VENDOR "(float[2] x) => (y) { t = Relu(x) y = vendor.NMS(t) }", ">t",
     "x: float[2] => t: float[2] | Relu(x)"},
    {"a value of unknown type", VENDOR "(float[2] x) => (y) { t = vendor.Op(x) y = Neg(t) }", "<t",
     "refused: 't' cannot become an input"},
    {"before a fault", BROKEN, ">a", "x: float[2] => a: float[2] | Relu(x)"},
    {"after a fault", BROKEN, "<b", "b: float[3] => * | Neg(b)"},
    {"around a fault", BROKEN, "<a >b", "refused: shape/broadcast"},
    {"a fault in a function that goes",
     IMPORTS("\"\": 18, \"local\": 1") "(float[2] x) => (y) { t = Relu(x) y = local.F(t) }"
                                       "<domain: \"local\", opset_import: [\"\": 18]> F (a) => (b) { b = Nope(a) }",
     ">t", "* | Relu(x)"},
    {"a node's name", CHAIN, ">first", "refused: that is the name of a node, which gives 'a'"},
    {"a misspelt name", "(float[2] x) => (y) { hidden_1 = Relu(x) hidden_2 = Neg(hidden_1) y = Abs(hidden_2) }",
     ">hiden_1", "refused: did you mean 'hidden_1' or 'hidden_2'?"},
    {"a new shape for a new input", CHAIN, "<a a=8,4", "a: float[8,4] m: float[4] => y: float[8,4] | *"},
};

int main(void) {
    return RUN_ROWS(rows, test_reshaping);
}
