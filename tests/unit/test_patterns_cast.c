#include "tests/unit/conversion.h"

static const Simplification rows[] = {
    {"to the same type", "(float[n] x) => (y) { c = Cast<to=1>(x) y = Neg(c) }", "Neg(x)"},
    {"there and back through a wider type", "(float16[n] x) => (y) { a = Cast<to=1>(x) b = Cast<to=10>(a) y = Neg(b) }",
     "Neg(x)"},
    {"through a narrower type", "(float[n] x) => (y) { a = Cast<to=10>(x) y = Cast<to=1>(a) }",
     "Cast<to=10>(x) Cast<to=1>(_)"},
    {"a mask through an integer", "(bool[n] x) => (y) { a = Cast<to=7>(x) y = Cast<to=1>(a) }", "Cast<to=1>(x)"},
    {"signed through unsigned", "(int8[n] x) => (y) { a = Cast<to=12>(x) y = Cast<to=7>(a) }",
     "Cast<to=12>(x) Cast<to=7>(_)"},
    {"a float has too few digits for an int32", "(int32[n] x) => (y) { a = Cast<to=1>(x) y = Cast<to=11>(a) }",
     "Cast<to=1>(x) Cast<to=11>(_)"},
    {"CastLike of a known type", "(int32[n] x, float[2] z) => (y) { y = CastLike(x, z) }", "Cast<to=1>(x)"},
    {"CastLike of a constant", "(float[n] x) => (y) <int64 k = {3}> { c = CastLike(k, x) y = Mul(x, c) }", "Mul(x, 3)"},
};

int main(void) {
    return RUN_SIMPLIFICATIONS(rows);
}
