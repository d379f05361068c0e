#include "tests/unit/conversion.h"

static const Workaround rows[] = {
    {"the kernel's shape is stated", "(float[n,2,5,5] x, float[3,2,3,2] w) => (y) { y = Conv(x, w) }",
     NEEDS("Conv", "has(kernel_shape)"), "Conv<kernel_shape=[3,2]>(x, w)"},
    {"an odd padding goes last",
     "(float[n,2,6,6] x, float[3,2,3,3] w) => (y) { y = Conv<auto_pad = \"SAME_UPPER\", strides = [2, 1]>(x, w) }",
     NEEDS("Conv", "auto_pad == 'NOTSET'"), "Conv<strides=[2,1], pads=[0,1,1,1]>(x, w)"},
    {"two conditions take two workarounds",
     "(float[n,2,h] x, float[3,2,2] w) => (y) { y = Conv<auto_pad = \"SAME_LOWER\">(x, w) }",
     CONDITIONS(ONLY_IF("Conv", "auto_pad == 'NOTSET'") "," ONLY_IF("Conv", "has(kernel_shape)")),
     "Conv<pads=[1,0], kernel_shape=[2]>(x, w)"},
    {"padding becomes data", "(float[n,2,h,5] x, float[3,2,3,3] w) => (y) { y = Conv<pads = [0,1,2,1]>(x, w) }",
     NEEDS("Conv", "pads == 0"), "Pad(x, [0,0,0,1,0,0,2,1], 0) Conv(_, w)"},
    {"padding is computed in the run",
     "(float[n,2,h] x, float[3,2,4] w) => (y) { y = Conv<auto_pad = \"SAME_UPPER\", strides = [3]>(x, w) }",
     NEEDS("Conv", "auto_pad == 'NOTSET'"),
     "Shape(x) Slice(_, [2], [*], [0]) Add(_, -1) Mod(_, [3]) Sub([3], _) Mul([1], _) Div(_, 2) Sub(_, _) "
     "Concat<axis=0>([0,0], _, [0,0], _) Pad(x, _, 0) Conv<strides=[3]>(_, w)"},
    {"computed padding with its odd unit first",
     "(float[n,2,h,6] x, float[3,2,3,2] w) => (y) { y = Conv<auto_pad = \"SAME_LOWER\", strides = [2,1]>(x, w) }",
     NEEDS("Conv", "auto_pad == 'NOTSET'"),
     "Shape(x) Slice(_, [2], [*], [0]) Add(_, -1) Mod(_, [2,1]) Sub([2,1], _) Mul([1,1], _) Div(_, 2) Sub(_, _) "
     "Concat<axis=0>([0,0], _, [0,0], _) Pad(x, _, 0) Conv<strides=[2,1]>(_, w)"},
    {"padding for a kernel of unknown size",
     "(float[n,2,h] x, float[3,2,k] w) => (y) { y = Conv<auto_pad = \"SAME_UPPER\", strides = [2]>(x, w) }",
     NEEDS("Conv", "auto_pad == 'NOTSET'"), "refused: npu runs Conv only if auto_pad == 'NOTSET'"},
    {"a signal is an image of one row",
     "(float[n,2,7] x, float[3,2,3] w) => (y) { y = Conv<pads = [0,2], strides = [2], dilations = [2]>(x, w) }",
     NEEDS("Conv", "rank(X) == 4"),
     "Unsqueeze(x, [2]) Unsqueeze(w, [2]) Conv<dilations=[1,2], strides=[1,2], pads=[0,0,0,2]>(_, _) Squeeze(_, [2])"},
    {"a volume is no image", "(float[n,2,3,3,3] x, float[3,2,1,1,1] w) => (y) { y = Conv(x, w) }",
     NEEDS("Conv", "rank(X) == 4"), "refused: npu runs Conv only if rank(X) == 4"},
    {"the bias is added apart", "(float[n,2,4,4] x, float[3,2,3,3] w, float[3] c) => (y) { y = Conv(x, w, c) }",
     NEEDS("Conv", "not has(B)"), "Conv(x, w) Unsqueeze(c, [0,2,3]) Add(_, _)"},
    {"a transposed signal",
     "(float[n,2,5] x, float[2,3,3] w) => (y) { y = ConvTranspose<strides = [2], output_padding = [1], pads = "
     "[1,1]>(x, w) }",
     NEEDS("ConvTranspose", "rank(X) == 4"),
     "Unsqueeze(x, [2]) Unsqueeze(w, [2]) ConvTranspose<output_padding=[0,1], strides=[1,2], pads=[0,1,0,1]>(_, _) "
     "Squeeze(_, [2])"},
    {"uneven pads crop the result",
     "(float[n,2,h,4] x, float[2,3,3,3] w, float[3] c) => (y) { y = ConvTranspose<strides = [2,2], pads = "
     "[0,1,1,0]>(x, w, c) }",
     NEEDS("ConvTranspose", "pads[:2] == pads[2:]"),
     "ConvTranspose<strides=[2,2]>(x, w, c) Slice(_, [0], [-1], [2]) Slice(_, [1], [*], [3])"},
    {"output_padding holds the bias alone",
     "(float[n,2,3,4] x, float[2,3,3,3] w, float[3] c) => (y) { y = ConvTranspose<strides = [2,2], pads = [1,1,0,1], "
     "output_padding = [1,1]>(x, w, c) }",
     NEEDS("ConvTranspose", "not has(output_padding)"),
     "ConvTranspose<strides=[2,2]>(x, w) Pad(_, [0,0,0,0,0,0,1,0], 0) Slice(_, [1], [*], [2]) Slice(_, [1], [*], [3]) "
     "Unsqueeze(c, [0,2,3]) Add(_, _)"},
    {"a plain convolution of spread elements",
     "(float[n,4,3,4] x, float[4,3,3,2] w, float[6] c) => (y) { y = ConvTranspose<group = 2, strides = [2,3], "
     "dilations = [2,1], pads = [1,0,2,1], output_padding = [1,0]>(x, w, c) }",
     LACKS("ConvTranspose"),
     "Pad(x, [0,0,0,0,0,0,1,0], 0) Gather<axis=2>(_, [0,3,1,3,2]) * Gather<axis=3>(_, [5,4,3,2,1,0]) Reshape(_, "
     "[6,2,3,2]) Conv<dilations=[2,1], group=2, pads=[3,1,3,0]>(_, _, c)"},
    {"an open size cannot be spread",
     "(float[n,2,h] x, float[2,3,3] w) => (y) { y = ConvTranspose<strides = [2]>(x, w) }", LACKS("ConvTranspose"),
     "refused: npu does not allow ConvTranspose"},
};

int main(void) {
    return RUN_WORKAROUNDS(rows);
}
