#include "tests/unit/support.h"

static const Case cases[] = {
    {"values and indices", "(float[n,3,h] x) => (y, i) { y, i = MaxPool<kernel_shape=[2], strides=[2]>(x) }",
     "float[n,3,h//2], int64[n,3,h//2] if h >= 2"},
    {"ceil_mode keeps an overhang",
     "(float[1,1,5] x) => (y) { y = AveragePool<kernel_shape=[2], strides=[2], ceil_mode=1>(x) }", "float[1,1,3]"},
    {"no window starts in the padding",
     OPSET(12) "(float[1,1,5] x) => (y) { y = MaxPool<kernel_shape=[2], strides=[2], pads=[1,1], ceil_mode=1>(x) }",
     "float[1,1,3]"},
    {"a lone window may overhang", "(float[1,1,2] x) => (y) { y = MaxPool<kernel_shape=[3], strides=[2]>(x) }",
     "float[1,1,1]"},
    {"a window far too large", "(float[1,1,2] x) => (y) { y = MaxPool<kernel_shape=[5]>(x) }", "shape/mismatch"},
    {"a kernel for each axis", "(float[1,1,4,4] x) => (y) { y = MaxPool<kernel_shape=[2]>(x) }", "attribute/value"},
    {"an empty kernel_shape", "(float[1,1,4] x) => (y) { y = MaxPool<kernel_shape: ints = []>(x) }", "attribute/value"},
    {"a norm's order", "(float[1,1,4] x) => (y) { y = LpPool<kernel_shape=[2], p=0>(x) }", "attribute/value"},
    {"a global pool", "(float[n,c,h,w] x) => (y) { y = GlobalAveragePool(x) }", "float[n,c,1,1]"},
    {"nothing to pool", "(float[2,3] x) => (y) { y = GlobalMaxPool(x) }", "shape/rank"},
    {"unpooling", "(float[1,2,3] x, int64[1,2,3] i) => (y) { y = MaxUnpool<kernel_shape=[2], strides=[2]>(x, i) }",
     "float[1,2,6]"},
    {"unpooling to a shape",
     "(float[1,2,3] x, int64[1,2,3] i) => (y) <int64[3] s = {1,2,7}> { y = MaxUnpool<kernel_shape=[2], strides=[2]>(x, "
     "i, s) }",
     "float[1,2,7]"},
    {"an index for each value", "(float[1,2,3] x, int64[1,2,4] i) => (y) { y = MaxUnpool<kernel_shape=[2]>(x, i) }",
     "shape/mismatch"},
};

int main(void) {
    return RUN_CASES(cases);
}
