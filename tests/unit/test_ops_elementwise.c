#include "tests/unit/support.h"

static const Case cases[] = {
    {"n may be 1 or 4", "(float[n,3] a, float[4,1] b) => (y) { y = Add(a, b) }", "float[4,3] if n == 4 or n == 1"},
    {"sizes that clash", "(float[2,3] a, float[2] b) => (y) { y = Add(a, b) }", "shape/broadcast", "3 against 2"},
    {"one fault, one error", "(float[3] a, float[2] b) => (y) { s = Add(a, b) y = Neg(s) }", "shape/broadcast"},
    {"broadcast from an axis", OPSET(6) "(float[2,3,4] a, float[3] b) => (y) { y = Add<broadcast=1, axis=1>(a, b) }",
     "float[2,3,4]"},
    {"no broadcast unless asked", OPSET(6) "(float[2,3] a, float[3] b) => (y) { y = Add(a, b) }", "shape/rank"},
    {"a shift's direction", "(uint8[2] a) => (y) { y = BitShift<direction=\"left\">(a, a) }", "attribute/value",
     "did you mean LEFT?"},
    {"bounds are scalars", "(float[4] x, float[4] low) => (y) { y = Clip(x, low) }", "shape/rank"},
    {"floats need fmod", "(float[4] x) => (y) { y = Mod(x, x) }", "attribute/value"},
};

int main(void) {
    return RUN_CASES(cases);
}
