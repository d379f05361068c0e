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
    {"a comparison gives booleans", "(float[n,1] a, float[3] b) => (y) { y = Less(a, b) }", "bool[n,3]"},
    {"Where broadcasts all three", "(bool[2,1,1] c, int32[3,1] a, int32[4] b) => (y) { y = Where(c, a, b) }",
     "int32[2,3,4]"},
    {"Pow has the type of its base", "(float[2] a, int64 b) => (y) { y = Pow(a, b) }", "float[2]"},
    {"Sum broadcasts from opset 8", OPSET(8) "(float[2] a, float[1] b) => (y) { y = Sum(a, b, a) }", "float[2]"},
    {"Sum does not before", OPSET(7) "(float[2] a, float[1] b) => (y) { y = Sum(a, b, a) }", "shape/mismatch"},
    {"Identity passes a sequence", "(seq(float[3,2]) a) => (y) { y = Identity(a) }", "seq(float[3,2])"},
    {"a mask has the shape of the data", "(float[n,2] a, float r) => (y, m) { y, m = Dropout(a, r) }",
     "float[n,2], bool[n,2]"},
    {"training cannot drop all", "(float[2] a) => (y) <float r = {1}, bool t = {1}> { y = Dropout(a, r, t) }",
     "shape/operand", "ratio 1"},
    {"inference ignores the ratio", "(float[2] a) => (y) <float r = {1}, bool t = {0}> { y = Dropout(a, r, t) }",
     "float[2]"},
    {"a clash shows both types", "(bool[2,3] c, float[2] a) => (y) { y = Where(c, a, a) }", "shape/broadcast",
     "bool[2,3] with float[2]"},
    {"integers over zero", "(int64[2] a) => (y) <int64[2] b = {1, 0}> { y = Div(a, b) }", "shape/operand", "by the 0"},
    {"a remainder by zero", "(int32[2] a) => (y) <int32 b = {0}> { y = Mod(a, b) }", "shape/operand"},
    {"floats over zero", "(float[2] a) => (y) <float b = {0}> { y = Div(a, b) }", "float[2]"},
    {"an optional is unwrapped", "(optional(float[2]) a) => (y) { y = Abs(a) }", "type/not-allowed",
     "OptionalGetElement"},
    {"a sequence is taken apart", "(seq(float[2]) a) => (y) { y = Abs(a) }", "type/not-allowed", "SequenceAt"},
};

int main(void) {
    return RUN_CASES(cases);
}
