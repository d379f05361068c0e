#include "tests/unit/conversion.h"

static const Rewrite rewrites[] = {
    {"odd padding is stated",
     OPSET(10) "(float[n,2,4,5] x, float[2,3,3,3] w) => (y) { y = ConvTranspose<strides=[2,2], "
               "auto_pad=\"SAME_UPPER\">(x, w) }",
     13, "ConvTranspose<*pads=[0,*0,*1,*1]>(x, w)"},
    {"an output shape is stated as padding",
     OPSET(13) "(float[n,2,4,5] x, float[2,3,3,3] w) => (y) { y = ConvTranspose<strides=[2,2], output_shape=[8,10]>(x, "
               "w) }",
     10, "ConvTranspose<*pads=[1,*1,*0,*0]>(x, w)"},
    {"a causal convolution",
     OPSET(27) "(float[n,3,t] x, float[3,1,4] w, float[3] b, float[n,3,3] p) => (y, s) { y, s = "
               "CausalConvWithState<activation=\"silu\">(x, w, b, p) }",
     17, "*Concat*Conv<group=3>*Sigmoid*"},
    {"a causal convolution without a past",
     OPSET(27) "(float[n,3,t] x, float[3,1,4] w) => (y, s) { y, s = CausalConvWithState(x, w) }", 17,
     "*Pad*Conv<group=3>*"},
    {"a causal convolution of unknown channels",
     OPSET(27) "(float[n,c,t] x, float[c,1,4] w) => (y, s) { y, s = CausalConvWithState(x, w) }", 17,
     "refused: its channels"},
    {"integers are convolved as floats",
     OPSET(10) "(uint8[n,2,5,5] x, uint8[3,2,2,2] w, uint8 a, uint8 b) => (y) { y = ConvInteger<pads=[1,0,1,1]>(x, w, "
               "a, b) }",
     9, "*Conv<*Cast<to=6>(_)"},
    {"a deep integer convolution",
     OPSET(10) "(uint8[1,512,4,4] x, uint8[2,512,3,3] w) => (y) { y = ConvInteger(x, w) }", 9,
     "Cast<to=1>(x) *Conv(*Conv(*Conv(*Conv(*Add(_, _)"},
    {"a quantized convolution",
     OPSET(10) "(uint8[n,2,5,5] x, uint8[3,2,2,2] w, uint8 a, int32[3] b) => (y) <float s = {0.02}, float[3] t = "
               "{0.01,0.013,0.021}, float u = {0.11}> { y = QLinearConv(x, s, a, w, t, a, u, a, b) }",
     9, "*Conv*Clip*Cast<to=2>(_)"},
    {"a deformable convolution",
     OPSET(19) "(float[n,4,5,6] x, float[6,2,2,3] w, float[n,24,3,4] o, float[6] b, float[n,12,3,4] m) => (y) { y = "
               "DeformConv<group=2, offset_group=2, strides=[2,1], dilations=[1,2], pads=[1,1,0,1]>(x, w, o, b, m) }",
     13, "*Gather*Conv<group=2>*"},
    {"columns to an image",
     OPSET(18) "(float[n,12,12] x) => (y) <int64[2] i = {5,6}, int64[2] k = {2,3}> { y = Col2Im<strides=[2,1], "
               "dilations=[1,2], pads=[1,1,0,1]>(x, i, k) }",
     13, "*Gather<axis=2>*ReduceSum*"},
};

int main(void) {
    return RUN_REWRITES(rewrites);
}
