#include "tests/unit/conversion.h"

#define IF(result, yes, no)                                                                                            \
    result " = If(c) <then_branch = t () => (o) { " yes " }, else_branch = e () => (o) { " no " }>"

static const Simplification rows[] = {
    {"a guarded Squeeze",
     "(float[n,1] x) => (y) <int64 one = {1}, int64[1] a = {1}> { s = Shape(x) d = Gather(s, one) c = Equal(d, "
     "one) " IF("y", "o = Squeeze(x, a)", "o = Identity(x)") " }",
     "Squeeze(x, [1])"},
    {"a guard on a dynamic size",
     "(float[2,n] x) => (y) <int64 one = {1}> { s = Shape(x) d = Gather(s, one) c = Equal(d, one) " IF(
         "y", "o = Neg(x)", "o = Abs(x)") " }",
     "Shape(x) Gather(_, 1) Equal(_, 1) If<*>(_)"},
    {"the same names in two branches",
     "(float[n] x) => (y) <bool c = {0}> { " IF("a", "o = Abs(x)", "[same] t = Neg(x) o = Exp(t)") " " IF(
         "b", "o = Abs(x)", "[same] t = Relu(x) o = Sin(t)") " y = Add(a, b) }",
     "Neg(x) Exp(_) Relu(x) Sin(_) Add(_, _)"},
    {"a branch's own constant",
     "(float[n] x) => (y) <bool c = {1}> { y = If(c) <then_branch = t () => (o) <float k = {2}> { o = Mul(x, k) }, "
     "else_branch = e () => (o) { o = Abs(x) }> }",
     "Mul(x, 2)"},
};

int main(void) {
    return RUN_SIMPLIFICATIONS(rows);
}
