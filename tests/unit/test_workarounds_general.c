// What `convert --target` does for any operator.
#include "tests/unit/conversion.h"

#define NO_BOOL_CONSTANTS CONDITIONS("{\"of\": \"constants\", \"require\": \"type(value) != 'bool'\"}")

static const Workaround rows[] = {
    {"empty inputs at the end are trimmed", "(float[n] x) => (y) { y = Clip(x, , ) }", NEEDS("Clip", "len(inputs) < 2"),
     "Clip(x)"},
    {"a default is dropped", "(float[n,2] x) => (y) { y = Softmax<axis = -1>(x) }", NEEDS("Softmax", "not has(axis)"),
     "Softmax(x)"},
    {"a default is stated", "(float[n,2] x) => (y) { y = Softmax(x) }", NEEDS("Softmax", "has(axis)"),
     "Softmax<axis=-1>(x)"},
    {"an input is computed ahead", "(float[2,3] x, float[6] z) => (y) { s = Shape(x) y = Reshape(z, s) }",
     NEEDS("Reshape", "constant(shape)"), "Reshape(z, [2,3])"},
    {"an input that depends on a symbol", "(float[n,k] x, float[m] z) => (y) { s = Shape(x) y = Reshape(z, s) }",
     NEEDS("Reshape", "constant(shape)"), "refused: only if constant(shape)"},
    {"a chain of constants is computed",
     "(float[n,2] x) => (y) <float[1,2] w = {1, 2}> { t = Transpose(w) u = Neg(t) y = MatMul(x, u) }",
     NEEDS("MatMul", "constant(B)"), "MatMul(x, [-1,-2])"},
    {"a lacking operator on constants", "(float[2] x) => (y) <float[2] w = {1, 2}> { u = Neg(w) y = Add(x, u) }",
     LACKS("Neg"), "Add(x, [-1,-2])"},
    {"a result that outgrows its constants",
     "(float[600] x) => (y) <int64[1] n = {600}> { u = ConstantOfShape(n) y = Add(x, u) }", "\"operators\": [\"Add\"]",
     "Add(x, constant*)"},
    {"a default that the caller may replace is not folded",
     "(float[2] x, float[1,1] w = {2}) => (y) { u = Neg(w) y = Add(x, u) }", "\"operators\": [\"Add\"]",
     "refused: does not allow Neg"},
    {"a constant is stored in a wider type", "(bool[1,2] x) => (y) <bool[1,2] c = {1, 0}> { y = Equal(c, x) }",
     NO_BOOL_CONSTANTS, "Cast<to=9>([1,0]) Equal(_, x)"},
    {"an unread constant goes", "(float[2] x) => (y) <bool[2] c = {1, 0}> { y = Relu(x) }", NO_BOOL_CONSTANTS,
     "Relu(x)"},
    {"a branch is simplified away",
     "(float[2,3] x) => (y) <int64 six = {6}> { n = Size(x) c = Equal(n, six) y = If(c) <then_branch = a () => (p) { p "
     "= "
     "Relu(x) }, else_branch = b () => (q) { q = Neg(x) }> }",
     "\"subgraphs\": false", "Relu(x)"},
    {"a function is inlined",
     IMPORTS(
         "\"\": 18, \"local\": 1") "(float[n] x) => (y) { y = local.F(x) } <domain: \"local\", opset_import: [\"\": "
                                   "18]> F (a) => (b) { b = Relu(a) }",
     "\"functions\": false", "Relu(x)"},
    {"an empty operand goes", "(float[2] x, float[0] e) => (y) { c = Concat<axis = 0>(x, e) y = Relu(c) }",
     "\"empty_tensors\": false", "Identity(x) Relu(_)"},
    {"a shared constant is copied", "(float[3,4] x) => (y) <int64[1] k = {0}> { g = Gather(x, k) y = Unsqueeze(g, k) }",
     NEEDS("Unsqueeze", "producer(readers(axes)) != 'Gather'"), "Gather(x, [0]) Unsqueeze(_, [0])"},
};

int main(void) {
    return RUN_WORKAROUNDS(rows);
}
