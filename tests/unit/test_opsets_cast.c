#include "tests/unit/conversion.h"

static const Rewrite rewrites[] = {
    {"a type by name", OPSET(5) "(float[n] x) => (y) { y = Cast<to=\"INT32\">(x) }", 13, "Cast<to=6>(x)"},
    {"settings without effect", "(float[n] x) => (y) { y = Cast<to=10, saturate=0, round_mode=\"down\">(x) }", 13,
     "Cast<to=10>(x)"},
    {"infinity stays the largest value", "(float[n] x) => (y) { q = Cast<to=18>(x) y = Cast<to=1>(q) }", 21,
     "Clip(x, *) Cast<to=18>(_) Cast<to=1>(_)"},
    {"infinity stays NaN", OPSET(19) "(float[n] x) => (y) { q = Cast<to=20>(x) y = Cast<to=1>(q) }", 24,
     "Sub(x, x) Add(x, _) Cast<to=20>(_) Cast<to=1>(_)"},
    {"no saturation, no change", "(float[n] x) => (y) { q = Cast<to=18, saturate=0>(x) y = Cast<to=1>(q) }", 21,
     "Cast<to=18, saturate=0>(x) Cast<to=1>(_)"},
    {"stored 4-bit integers", "() => (y) <int4[2] w = {125}> { y = Cast<to=1>(w) }", 13, "Cast<to=1>([-3,7])"},
    {"a type that came later", "(float[n] x) => (y) { y = Cast<to=17>(x) }", 18, "refused: from float to float8e4m3fn"},
    {"like another", "(float[n] x, double[1] t) => (y) { y = CastLike(x, t) }", 13, "Cast<to=11>(x)"},
    {"like itself", "(float[n] x) => (y) { y = CastLike(x, x) }", 13, "Identity(x)"},
    {"the bits of integers", "(int8[n] x) => (y) { y = BitCast<to=2>(x) }", 13, "Cast<to=2>(x)"},
    {"the bits of floats", "(float[n] x) => (y) { y = BitCast<to=6>(x) }", 25, "refused: the bits of float as int32"},
};

int main(void) {
    return RUN_REWRITES(rewrites);
}
