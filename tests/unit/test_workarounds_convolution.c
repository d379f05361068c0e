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
    {"padding that depends on a symbol",
     "(float[n,2,h] x, float[3,2,3] w) => (y) { y = Conv<auto_pad = \"SAME_UPPER\", strides = [2]>(x, w) }",
     NEEDS("Conv", "auto_pad == 'NOTSET'"), "refused: npu runs Conv only if auto_pad == 'NOTSET'"},
};

int main(void) {
    return RUN_WORKAROUNDS(rows);
}
