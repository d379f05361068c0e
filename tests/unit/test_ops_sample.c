#include "tests/unit/support.h"

static const Case cases[] = {
    {"sampling at a grid", "(float[n,3,8,8] x, float[n,h,w,2] g) => (y) { y = GridSample(x, g) }", "float[n,3,h,w]"},
    {"a coordinate for each axis", "(float[1,3,8,8] x, float[1,4,4,3] g) => (y) { y = GridSample(x, g) }",
     "shape/mismatch"},
    {"volumes come with opset 20", OPSET(16) "(float[1,3,8,8,8] x, float[1,4,4,4,3] g) => (y) { y = GridSample(x, g) }",
     "operator/runtime-only"},
    {"an affine grid", "(float[2,2,3] t) => (y) <int64[4] s = {2,3,5,6}> { y = AffineGrid(t, s) }", "float[2,5,6,2]"},
    {"theta gives the rank", "(float[2,3,4] t, int64[k] s) => (y) { y = AffineGrid(t, s) }", "float[2,?,?,?,3]"},
    {"too few sizes", "(float[2,2,3] t, int64[3] s) => (y) { y = AffineGrid(t, s) }", "shape/operand"},
};

int main(void) {
    return RUN_CASES(cases);
}
