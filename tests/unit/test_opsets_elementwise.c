#include "tests/unit/conversion.h"

static const Rewrite rewrites[] = {
    {"broadcasting from an axis", OPSET(6) "(float[2,3,4] a, float[3] b) => (y) { y = Add<broadcast=1, axis=1>(a, b) }",
     13, "Unsqueeze(b, [1]) Add(a, _)"},
    {"bytes add as wider integers", "(uint8[n] a) => (y) { y = Add(a, a) }", 13,
     "Cast<to=6>(a) * Add(_, _) Cast<to=2>(_)"},
    {"a comparison that came later", "(float[n] a, float[n] b) => (y) { y = GreaterOrEqual(a, b) }", 11,
     "*Greater(a, b)*Or(_, _)"},
};

int main(void) {
    return RUN_REWRITES(rewrites);
}
