#include "tests/unit/conversion.h"

#define K "<float one = {1}, float zero = {0}>"
#define CONV(constant, last)                                                                                           \
    "(float[n,2,2] x) => (y) <float[2,2,1] w = {1,2,3,4}, " constant "> { c = Conv(x, w) y = " last " }"
#define GELU(opset, root)                                                                                              \
    OPSET(opset)                                                                                                       \
    "(float[n] x) => (y) <float one = {1}, float half = {0.5}, float root = {" root                                    \
    "}> { d = Div(x, root) e = Erf(d) a = Add(e, one) m = Mul(x, a) y = Mul(m, half) }"

static const Simplification rows[] = {
    {"times one, over one, to the first",
     "(float[n] x) => (y) " K " { a = Mul(one, x) b = Div(a, one) c = Pow(b, one) y = Neg(c) }", "Neg(x)"},
    {"one on the left", "(float[n] x) => (y) " K " { y = Div(one, x) }", "Div(1, x)"},
    {"ones that widen", "(float[n] x) => (y) <float[1,1] k = {1}> { y = Mul(x, k) }", "Mul(x, [1])"},
    {"nearly all ones", "(float[10] x) => (y) <float[10] k = {1,1,1,1,1,1,1,1,1,2}> { y = Mul(x, k) }", "Mul(x, k)"},
    {"an integer plus zero", "(int32[n] x) => (y) <int32 z = {0}> { a = Add(z, x) y = Neg(a) }", "Neg(x)"},
    {"minus zero", "(float[n] x) => (y) " K " { a = Sub(x, zero) y = Reciprocal(a) }", "Reciprocal(x)"},
    {"plus zero, which changes -0", "(float[n] x) => (y) " K " { a = Add(x, zero) y = Reciprocal(a) }",
     "Add(x, 0) Reciprocal(_)"},
    {"plus zero before Softmax", "(float[n] x) => (y) " K " { a = Add(x, zero) y = Softmax(a) }", "Softmax(x)"},
    {"a bias of zeros", "(float[n,2,2] x) => (y) <float[2] z = {0,0}> { p = MatMul(x, x) y = Add(p, z) }",
     "MatMul(x, x)"},
    {"true and false", "(bool[n] x) => (y) <bool t = {1}, bool f = {0}> { a = And(x, t) b = Or(f, a) y = Not(b) }",
     "Not(x)"},
    {"a known side", "(float[n] x) => (y) <bool[1] f = {0}, float k = {2}> { w = Where(f, k, x) y = Neg(w) }",
     "Neg(x)"},
    {"a known side that is widened", "(float[n] x) => (y) <bool t = {1}, float k = {2}> { y = Where(t, k, x) }",
     "Where(1, 2, x)"},
    {"a negated condition", "(bool[n] c, float[n] a, float[n] b) => (y) { d = Not(c) y = Where(d, a, b) }",
     "Where(c, b, a)"},
    {"Dropout that infers", "(float[n] x) => (y) { d, mask = Dropout(x) y = Neg(d) }", "Neg(x)"},
    {"Dropout whose mask is read", "(float[n] x) => (y, mask) { y, mask = Dropout(x) }", "Dropout(x)"},
    {"a sum of one", "(float[n] x) => (y) { s = Sum(x) y = Neg(s) }", "Neg(x)"},
    {"an Expand that broadcasting does",
     "(float[n,3] x, float[3] k) => (y) { s = Shape(x) e = Expand(k, s) y = Max(x, e) }", "Max(x, k)"},
    {"an Expand that widens the result",
     "(float[1,3] x, float[3] k, float[n,3] z) => (y) { s = Shape(z) e = Expand(k, s) y = Add(x, e) }",
     "Shape(z) Expand(k, _) Add(x, _)"},
    {"a filled operand",
     "(float[n,3] x) => (y) { s = Shape(x) f = ConstantOfShape<value=float[1] {5}>(s) y = Less(x, f) }", "Less(x, 5)"},
    {"a bias for each channel", CONV("float[2,1] k = {5,6}", "Sub(c, k)"), "Conv(x, [1,2,3,4], [-5,-6])"},
    {"a bias along the width", CONV("float[2] k = {5,6}", "Add(c, k)"), "Conv(x, *) Add(_, [5,6])"},
    {"a constant less the result", CONV("float k = {5}", "Sub(k, c)"), "Conv(x, *) Sub(5, _)"},
    {"a factor of zero", CONV("float k = {0}", "Mul(k, c)"), "Conv(x, *) Mul(0, _)"},
    {"one factor", CONV("float k = {2}", "Mul(k, c)"), "Conv(x, [2,4,6,8])"},
    {"Gelu", GELU(20, "1.4142135"), "Gelu(x)"},
    {"Gelu before its opset", GELU(19, "1.4142135"), "Div(x, *) Erf(_) *"},
    {"nearly Gelu", GELU(20, "1.41"), "Div(x, *) Erf(_) *"},
    {"Gelu with tanh, of a sum",
     OPSET(20) "(float[n] u, float[n] v) => (y) <float one = {1}, float half = {0.5}, float c = {0.044715}, float k = "
               "{0.7978846}> { x = Add(u, v) h = Mul(half, x) q = Mul(x, x) r = Mul(q, c) s = Add(r, one) t = Mul(x, "
               "k) p = Mul(t, s) g = Tanh(p) a = Add(one, g) y = Mul(h, a) }",
     "Add(u, v) Gelu<approximate=\"tanh\">(_)"},
};

int main(void) {
    return RUN_SIMPLIFICATIONS(rows);
}
