#include "tests/unit/conversion.h"

static const Simplification rows[] = {
    {"by nothing", "(float[n,2] x) => (y) <int64[4] p = {0,0,0,0}> { q = Pad<mode=\"reflect\">(x, p) y = Neg(q) }",
     "Neg(x)"},
    {"a shift keeps the shape", "(float[4] x) => (y) <int64[2] p = {1,-1}> { y = Pad(x, p) }", "Pad(x, [1,-1])"},
};

int main(void) {
    return RUN_SIMPLIFICATIONS(rows);
}
