#include "tests/unit/calls.h"

static const CallCase cases[] = {
    {"even pads",
     "(float[n,4,9,9] x, float[6,2,3,3] w, float[6] b) => (y) { y = Conv<group=2, strides=[2,2], "
     "pads=[1,1,1,1]>(x, w, b) }",
     "F.conv2d(x0, x1, x2, stride=2, padding=1, groups=2)", "torch.nn.Conv2d"},
    {"uneven pads", "(float[n,2,9] x, float[3,2,3] w) => (y) { y = Conv<pads=[0,2], dilations=[2]>(x, w) }",
     "F.conv1d(F.pad(x0, (0, 2)), x1, dilation=2)", "torch.nn.Conv1d"},
    {"same upper of any size",
     "(float[1,2,h,w] x, float[3,2,3,4] k) => (y) { y = Conv<auto_pad=\"SAME_UPPER\", strides=[2,3]>(x, k) }",
     "F.conv2d(F.pad(x0, (max(4 - 1 - (x0.shape[3] - 1) % 3, 0) // 2, *"},
    {"same lower of any kernel",
     "(float[1,2,h] x, float[3,2,m] k) => (y) { y = Conv<auto_pad=\"SAME_LOWER\", strides=[2]>(x, k) }",
     "F.conv1d(F.pad(x0, ((max((x1.shape[2] - 1) *"},
    {"four axes", "(float[1,1,3,3,3,3] x, float[1,1,2,2,2,2] w) => (y) { y = Conv(x, w) }", "no call: at most three"},
    {"transposed",
     "(float[n,4,5,5] x, float[4,3,3,3] w, float[6] b) => (y) { y = ConvTranspose<group=2, strides=[2,2], "
     "pads=[1,1,1,0]>(x, w, b) }",
     "F.conv_transpose2d(x0, x1, x2, stride=2, padding=1, output_padding=(0, 1), groups=2)"},
    {"transposed and cropped",
     "(float[n,2,5] x, float[2,3,3] w, float[3] b) => (y) { y = ConvTranspose<strides=[2], "
     "auto_pad=\"SAME_UPPER\">(x, w, b) }",
     "F.pad(F.conv_transpose1d(x0, x1, stride=2), (0, -1)) + x2.reshape(-1, 1)", "torch.nn.ConvTranspose1d"},
    {"transposed to a shape",
     "(float[1,2,h] x, float[2,3,3] w) => (y) { y = ConvTranspose<strides=[2], output_shape=[8]>(x, w) }",
     "F.pad(*x0.shape[2]*"},
    {"transposed with any kernel",
     "(float[1,2,5] x, float[2,3,k] w) => (y) { y = ConvTranspose<auto_pad=\"SAME_LOWER\">(x, w) }",
     "F.pad(*x1.shape[2]*"},
    {"integers",
     "(uint8[n,2,5,5] x, uint8[3,2,2,2] w, uint8 a, uint8 b) => (y) { y = ConvInteger<pads=[1,0,1,1]>(x, "
     "w, a, b) }",
     "F.conv2d(F.pad((x0.double() - x2), *.long().int()"},
    {"quantized",
     "(uint8[n,2,5,5] x, uint8[2,2,2,2] w, int32[2] b) => (y) <float s = {0.37}, uint8 z = {3}, float[2] t"
     " = {0.0071, 0.0023}, uint8[2] u = {5, 5}> { y = QLinearConv(x, s, z, w, t, u, s, z, b) }",
     "(torch.round(*) + x7).clamp(0, 255).to(torch.uint8)"},
    {"deformed",
     "(float[1,2,4,4] x, float[2,2,2,2] w, float[1,8,4,3] o, float[2] b, float[1,4,4,3] m) => (y) { y = "
     "DeformConv<pads=[1,0,0,0]>(x, w, o, b, m) }",
     "torchvision.ops.deform_conv2d(F.pad(x0, (0, 0, 1, 0)), x2, x1, x3, mask=x4)"},
    {"causal", "(float[n,3,t] x, float[3,1,4] w) => (y, z) { y, z = CausalConvWithState<activation=\"silu\">(x, w) }",
     "*F.silu(F.conv1d(t, x1, groups=3))*"},
    {"fold", "(float[n,8,9] x) => (y) <int64[2] i = {4, 4}, int64[2] b = {2, 2}> { y = Col2Im(x, i, b) }",
     "F.fold(x0, (4, 4), (2, 2))"},
    {"fold with uneven pads",
     "(float[n,8,6] x) => (y) <int64[2] i = {4, 4}, int64[2] b = {2, 2}> { y = Col2Im<pads=[1,0,0,0], "
     "dilations=[2,1], strides=[1,2]>(x, i, b) }",
     "*index_add*"},
};

int main(void) {
    return RUN_CALLS(cases);
}
