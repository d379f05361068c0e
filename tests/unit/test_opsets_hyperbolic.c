#include "tests/unit/conversion.h"

static const Rewrite rewrites[] = {
    {"Sinh", "(float[n,5] a) => (y) { y = Sinh(a) }", 8, "Cast<to=11>(a)*Tanh(_)*Cast<to=1>(_)"},
    {"Sinh at the edges",
     "() => (y) <float[9] a = {nan, inf, -inf, 0.0, 1e-20, 1.0, -1.0, 0.49, -1e30}> { y = Sinh(a) }", 7, "*Tanh(_)*"},
    {"Cosh", "(float[n,5] a) => (y) { y = Cosh(a) }", 8, "Cast<to=11>(a)*Exp(_)*Cast<to=1>(_)"},
    {"Cosh at the edges",
     "() => (y) <float[9] a = {nan, inf, -inf, 0.0, 1e-20, 1.0, -1.0, 0.49, -1e30}> { y = Cosh(a) }", 7, "*Exp(_)*"},
    {"Asinh", "(float[n,5] a) => (y) { y = Asinh(a) }", 8, "Cast<to=11>(a)*Log(_)*Cast<to=1>(_)"},
    {"Asinh at the edges",
     "() => (y) <float[9] a = {nan, inf, -inf, 0.0, 1e-20, 1.0, -1.0, 0.49, -1e30}> { y = Asinh(a) }", 7, "*Log(_)*"},
    {"Acosh", "(float[n,5] a) => (y) { y = Acosh(a) }", 8, "Cast<to=11>(a)*Log(_)*Cast<to=1>(_)"},
    {"Acosh at the edges",
     "() => (y) <float[9] a = {nan, inf, -inf, 0.0, 1e-20, 1.0, -1.0, 0.49, -1e30}> { y = Acosh(a) }", 7, "*Log(_)*"},
    {"Atanh", "(float[n,5] a) => (y) { y = Atanh(a) }", 8, "Cast<to=11>(a)*Log(_)*Cast<to=1>(_)"},
    {"Atanh at the edges",
     "() => (y) <float[9] a = {nan, inf, -inf, 0.0, 1e-20, 1.0, -1.0, 0.49, -1e30}> { y = Atanh(a) }", 7, "*Log(_)*"},
    {"Erf", "(float[n,5] a) => (y) { y = Erf(a) }", 8, "Cast<to=11>(a)*Exp(_)*Cast<to=1>(_)"},
    {"Erf at the edges", "() => (y) <float[9] a = {nan, inf, -inf, 0.0, 1e-20, 1.0, -1.0, 0.49, -1e30}> { y = Erf(a) }",
     7, "*Exp(_)*"},
    {"doubles", "(double[n,5] a) => (y) { y = Sinh(a) }", 8, "refused: not precise enough"},
};

int main(void) {
    return RUN_REWRITES(rewrites);
}
