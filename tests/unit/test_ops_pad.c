#include "tests/unit/support.h"

static const Case cases[] = {
    {"pad", "(float[n,3] x) => (y) <int64[4] p = {1,0,2,-1}> { y = Pad(x, p) }", "float[n+3,2]"},
    {"pad some axes", "(float[n,3] x) => (y) <int64[2] p = {1,1}, int64[1] a = {-1}> { y = Pad(x, p, \"\", a) }",
     "float[n,5]"},
    {"too few pads", "(float[2,3] x) => (y) <int64[2] p = {1,1}> { y = Pad(x, p) }", "shape/operand"},
    {"pad removes too much", "(float[2] x) => (y) <int64[2] p = {-2,-1}> { y = Pad(x, p) }", "shape/operand"},
    {"no edge to repeat", "(float[0] x) => (y) <int64[2] p = {1,1}> { y = Pad<mode=\"edge\">(x, p) }", "shape/operand"},
    {"wrap came later", OPSET(13) "(float[2] x) => (y) <int64[2] p = {1,1}> { y = Pad<mode=\"wrap\">(x, p) }",
     "operator/runtime-only", "came in opset 19"},
    {"wrap as PyTorch writes it", OPSET(18) "(float[2] x) => (y) <int64[2] p = {1,1}> { y = Pad<mode=\"wrap\">(x, p) }",
     "operator/runtime-only"},
    {"a reflection needs room", "(float[n] x) => (y) <int64[2] p = {1,2}> { y = Pad<mode=\"reflect\">(x, p) }",
     "float[n+3] if n >= 3"},
    {"crop", "(float[h,w,3] x) => (y) <int64[2] t = {8,9}> { y = CenterCropPad<axes=[0,1]>(x, t) }", "float[8,9,3]"},
};

int main(void) {
    return RUN_CASES(cases);
}
