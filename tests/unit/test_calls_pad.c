#include "tests/unit/calls.h"

static const CallCase cases[] = {
    {"zeros", "(float[n,3,4] x) => (y) <int64[6] p = {0,1,2,0,3,-1}> { y = Pad<mode=\"constant\">(x, p) }",
     "F.pad(x0, (2, -1, 1, 3))"},
    {"nothing", "(float[n] x) => (y) <int64[2] p = {0,0}> { y = Pad<mode=\"edge\">(x, p) }", "x0"},
    {"reflect an image",
     "(float[n,2,3,4] x) => (y) <int64[8] p = {0,0,0,1,0,0,0,2}> { y = Pad<mode=\"reflect\">(x, p) }",
     "F.pad(x0, (1, 2, 0, 0), mode=\"reflect\")"},
    {"repeat the edge", "(int32[n,m] x) => (y) <int64[4] p = {0,3,0,1}> { y = Pad<mode=\"edge\">(x, p) }",
     "F.pad(x0, (3, 1), mode=\"replicate\")"},
    {"wrap once", "(float[n,2,m] x) => (y) <int64[6] p = {0,0,1,0,0,1}> { y = Pad<mode=\"wrap\">(x, p) }",
     "F.pad(x0, (1, 1), mode=\"circular\")"},
    {"wrap the first axis", "(float[3,n] x) => (y) <int64[4] p = {2,0,1,0}> { y = Pad<mode=\"wrap\">(x, p) }",
     "x0[torch.meshgrid(*"},
    {"reflect the first axis", "(float[4,n] x) => (y) <int64[4] p = {2,0,3,0}> { y = Pad<mode=\"reflect\">(x, p) }",
     "x0[torch.meshgrid(*"},
    {"crop then reflect", "(float[n,6] x) => (y) <int64[4] p = {0,-2,0,2}> { y = Pad<mode=\"reflect\">(x, p) }",
     "x0[torch.meshgrid(*"},
    {"the edge of booleans", "(bool[n,3] x) => (y) <int64[4] p = {0,1,0,2}> { y = Pad<mode=\"edge\">(x, p) }",
     "x0[torch.meshgrid(*"},
    {"a value as an attribute", OPSET(10) "(float[n] x) => (y) { y = Pad<pads=[1,2], value=1.5>(x) }",
     "F.pad(x0, (1, 2), value=1.5)"},
    {"the first name of the pads", OPSET(1) "(float[n] x) => (y) { y = Pad<paddings=[1,2]>(x) }", "F.pad(x0, (1, 2))"},
    {"a large integer", "(int64[n] x) => (y) <int64[2] p = {1,0}, int64 v = {9007199254740993}> { y = Pad(x, p, v) }",
     "torch.constant_pad_nd(x0, (1, 0), 9007199254740993)"},
    {"chosen axes", "(float[n,3] x, float v) => (y) <int64[2] p = {1,2}, int64[1] a = {-2}> { y = Pad(x, p, v, a) }",
     "F.pad(x0, (0, 0, 1, 2), value=x2.item())"},
    {"pads at run time", "(float[n,m] x) => (y) <int64[1] a = {-1}> { p = Shape(x) y = Pad(x, p, , a) }",
     "F.pad(x0, [n for pair in *"},
    {"crop and pad the center", "(float[n,2,m] x) => (y) <int64[2] s = {3,5}> { y = CenterCropPad<axes=[-1,0]>(x, s) }",
     "(lambda growth: *"},
};

int main(void) {
    return RUN_CALLS(cases);
}
