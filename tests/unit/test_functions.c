#include "tests/unit/support.h"

#define OPSETS "\"\": 18, \"local\": 1"
#define MAIN IMPORTS(OPSETS)
#define FUNCTION " <domain: \"local\", opset_import: [" OPSETS "]> "

static const Case cases[] = {
    {"each call has its own shapes",
     MAIN "(float[n] a, int64[2,3] b) => (y, z) { y = local.F(a) z = local.F(b) }" FUNCTION
          "F (x) => (r) { r = Concat<axis=0>(x, x) }",
     "float[2*n], int64[4,3]"},
    {"attributes and their defaults",
     MAIN "(float[2,3] a) => (y, z) { y = local.F<k=1>(a) z = local.F(a) }" FUNCTION
          "F <k: int = 0> (x) => (r) { r = Concat<axis: int = @k>(x, x) }",
     "float[2,6], float[4,3]"},
    {"an attribute passes through two calls",
     MAIN "(float[2,3] a) => (y, z) { y = local.G<j=1>(a) z = local.G<j=0>(a) }" FUNCTION
          "G <j> (x) => (r) { r = local.F<k: int = @j>(x) }" FUNCTION
          "F <k> (x) => (r) { r = Concat<axis: int = @k>(x, x) }",
     "float[2,6], float[4,3]"},
    {"an input that is left out",
     MAIN "(float[2,3] a) => (y, z) <int64[1] k = {1}> { y = local.F(a) z = local.F(a, k) }" FUNCTION
          "F (x, axes) => (r) { r = ReduceSum(x, axes) }",
     "float[1,1], float[2,1]"},
    {"contents pass in and out",
     MAIN "(float[n,3] a) => (y) { s = Shape(a) p = local.F(s) y = ConstantOfShape(p) }" FUNCTION
          "F (x) => (r) { r = ReduceProd(x) }",
     "float[3*n]"},
    {"a body's demands are the model's",
     MAIN "(float[n] a, float[4] b) => (y) { y = local.F(a, b) }" FUNCTION "F (p, q) => (r) { r = Add(p, q) }",
     "float[4] if n == 4 or n == 1"},
    {"a fault is told once",
     MAIN "(float[2] a, float[3] b) => (y, z) { y = local.F(a, b) z = local.F(b, a) }" FUNCTION
          "F (p, q) => (r) { r = Add(p, q) }",
     "shape/broadcast", "when called by"},
    {"a branch for each call",
     MAIN "(float[2] a) => (y, z) <bool yes = {1}, bool no = {0}> { y = local.F(yes, a) z = local.F(no, a) }" FUNCTION
          "F (c, x) => (r) { r = If(c) <then_branch = g () => (t) { t = Neg(x) }, else_branch = h () => (e) { e = "
          "Concat<axis=0>(x, x) }> }",
     "float[2], float[4]"},
    {"a call in a loop",
     MAIN "(int64 m, bool c, float[2,3] a) => (y) { y = Loop(m, c, a) <body = b (i, go, v) => (on, w) { on = "
          "Identity(go) w = local.F(v) }> }" FUNCTION "F (x) => (r) { r = Concat<axis=0>(x, x) }",
     "float[?,3]"},
    {"too many inputs", MAIN "(float[2] a) => (y) { y = local.F(a, a) }" FUNCTION "F (x) => (r) { r = Neg(x) }",
     "function/call"},
    {"an attribute that it lacks",
     MAIN "(float[2] a) => (y) { y = local.F<k=1>(a) }" FUNCTION "F (x) => (r) { r = Neg(x) }",
     "function/ignored-attribute"},
    {"a function that calls itself",
     MAIN "(float[2] a) => (y) { y = local.F(a) }" FUNCTION "F (x) => (r) { r = local.F(x) }", "function/recursive"},
    {"a function that is never called",
     MAIN "(float[2] a) => (y) { y = Neg(a) }" FUNCTION "F (x) => (r) { r = Neg(x, x) }", "operator/inputs"},
    {"a misspelt call", MAIN "(float[2] a) => (y) { y = local.Blok(a) }" FUNCTION "Block (x) => (r) { r = Relu(x) }",
     "operator/unjudged", "function Block?"},
};

int main(void) {
    return RUN_CASES(cases);
}
