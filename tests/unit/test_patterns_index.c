#include "tests/unit/conversion.h"

static const Simplification rows[] = {
    {"every element in order", "(float[n,3] x) => (y) <int64[3] i = {0,1,2}> { g = Gather<axis=1>(x, i) y = Neg(g) }",
     "Neg(x)"},
    {"every element in another order", "(float[n,3] x) => (y) <int64[3] i = {0,2,1}> { y = Gather<axis=1>(x, i) }",
     "Gather<axis=1>(x, [0,2,1])"},
    {"the only element of an axis",
     "(float[n,1] x) => (y) <int64 i = {0}, int64[1] a = {1}> { g = Gather<axis=1>(x, i) u = Unsqueeze(g, a) y = "
     "Neg(u) }",
     "Neg(x)"},
    {"a fixed size of a dynamic shape",
     "(float[n,3] x) => (y) <int64 i = {1}> { s = Shape(x) g = Gather(s, i) f = Cast<to=1>(g) y = Mul(x, f) }",
     "Mul(x, 3)"},
};

int main(void) {
    return RUN_SIMPLIFICATIONS(rows);
}
