#include "tests/unit/conversion.h"

#define CUBE "(float[2,3,4] x) => "

static const Simplification rows[] = {
    {"two transposes", CUBE "(y) { t = Transpose<perm=[1,0,2]>(x) y = Transpose<perm=[0,2,1]>(t) }",
     "Transpose<perm=[1,2,0]>(x)"},
    {"transposes that cancel", CUBE "(y) { t = Transpose<perm=[1,2,0]>(x) u = Transpose<perm=[2,0,1]>(t) y = Neg(u) }",
     "Neg(x)"},
    {"transposes that cancel at an output", CUBE "(y) { t = Transpose(x) y = Transpose(t) }", "Identity(x)"},
    {"a reversal after an order", CUBE "(y) { t = Transpose<perm=[1,0,2]>(x) y = Transpose(t) }",
     "Transpose<perm=[2,0,1]>(x)"},
    {"a chain of transposes",
     CUBE
     "(y) { t = Transpose<perm=[1,2,0]>(x) u = Transpose<perm=[1,2,0]>(t) v = Transpose<perm=[1,2,0]>(u) y = Abs(v) }",
     "Abs(x)"},
    {"a transpose that is also an output",
     CUBE "(t, y) { t = Transpose<perm=[1,0,2]>(x) y = Transpose<perm=[0,2,1]>(t) }",
     "Transpose<perm=[1,0,2]>(x) Transpose<perm=[1,2,0]>(x)"},
    {"transposes of a scalar", "(float x) => (y) { t = Transpose(x) u = Transpose(t) y = Neg(u) }", "Neg(x)"},
    {"transposes of an unknown rank", "(float[] x) => (y) { t = Transpose(x) y = Transpose(t) }",
     "Transpose(x) Transpose(_)"},
    {"a lone transpose", CUBE "(y) { t = Neg(x) y = Transpose(t) }", "Neg(x) Transpose(_)"},
};

int main(void) {
    return RUN_SIMPLIFICATIONS(rows);
}
