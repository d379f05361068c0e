#include "tests/unit/conversion.h"

static const Workaround rows[] = {
    {"a pool's pads are stated",
     "(float[n,2,6,6] x) => (y) { y = MaxPool<kernel_shape = [3,3], strides = [2,2], auto_pad = \"SAME_UPPER\">(x) }",
     NEEDS("MaxPool", "auto_pad == 'NOTSET'"), "MaxPool<kernel_shape=[3,3], strides=[2,2], pads=[0,0,1,1]>(x)"},
    {"ceil_mode becomes pads",
     "(float[n,2,6] x) => (y) { y = MaxPool<kernel_shape = [3], strides = [2], ceil_mode = 1>(x) }",
     NEEDS("MaxPool", "ceil_mode == 0"), "MaxPool<kernel_shape=[3], strides=[2], pads=[0,1]>(x)"},
    {"a maximum pads with minus infinity",
     "(float[n,2,h] x) => (y) { y = MaxPool<kernel_shape = [3], pads = [2,1]>(x) }", NEEDS("MaxPool", "pads == 0"),
     "Pad(x, [0,0,2,0,0,1], -inf) MaxPool<kernel_shape=[3]>(_)"},
    {"a maximum pads in the run",
     "(float[n,2,h] x) => (y) { y = MaxPool<kernel_shape = [3], strides = [2], auto_pad = \"SAME_UPPER\">(x) }",
     NEEDS("MaxPool", "auto_pad == 'NOTSET'"),
     "Shape(x) Slice(_, [2], [*], [0]) Add(_, -1) Mod(_, [2]) Sub([2], _) Mul([1], _) Div(_, 2) Sub(_, _) "
     "Concat<axis=0>([0,0], _, [0,0], _) Pad(x, _, -inf) MaxPool<kernel_shape=[3], strides=[2]>(_)"},
    {"indices would count the padding",
     "(float[n,2,5] x) => (y, i) { y, i = MaxPool<kernel_shape = [3], pads = [2,1]>(x) }",
     NEEDS("MaxPool", "pads == 0"), "refused: npu runs MaxPool only if pads == 0"},
    {"unread indices go", "(float[n,2,5] x) => (y) { y, i = MaxPool<kernel_shape = [3]>(x) }",
     NEEDS("MaxPool", "len(outputs) == 1"), "MaxPool<kernel_shape=[3]>(x)"},
    {"padding that counts",
     "(float[n,2,h] x) => (y) { y = AveragePool<kernel_shape = [3], pads = [1,1], count_include_pad = 1>(x) }",
     NEEDS("AveragePool", "pads == 0"), "Pad(x, [0,0,1,0,0,1], 0) AveragePool<kernel_shape=[3]>(_)"},
    {"padding that does not count",
     "(float[n,2,5,4] x) => (y) { y = AveragePool<kernel_shape = [3,2], pads = [1,0,2,1], strides = [2,1]>(x) }",
     NEEDS("AveragePool", "pads == 0"),
     "Pad(x, [0,0,1,0,0,0,2,1], 0) AveragePool<kernel_shape=[3,2], strides=[2,1]>(_) Mul(_, [1.5,1,1.5]) Mul(_, "
     "[1,1,1,2])"},
    {"an overhang does not count",
     OPSET(19) "(float[n,2,6] x) => (y) { y = AveragePool<kernel_shape = [3], pads = [1,1], strides = [2], ceil_mode = "
               "1, count_include_pad = 1>(x) }",
     NEEDS("AveragePool", "pads == 0"),
     "Pad(x, [0,0,1,0,0,1], 0) Pad(_, [0,0,0,0,0,1], 0) AveragePool<kernel_shape=[3], strides=[2]>(_) Mul(_, "
     "[1,1,1,1.5])"},
    {"a pooled signal", "(float[n,2,h] x) => (y) { y = AveragePool<kernel_shape = [2], strides = [2]>(x) }",
     NEEDS("AveragePool", "rank(X) == 4"),
     "Unsqueeze(x, [2]) AveragePool<kernel_shape=[1,2], strides=[1,2]>(_) Squeeze(_, [2])"},
    {"a global average", "(float[n,2,3,4,2] x) => (y) { y = GlobalAveragePool(x) }", LACKS("GlobalAveragePool"),
     "ReduceMean<keepdims=1>(x, [2,3,4])"},
    {"a global maximum", "(float[n,2,3] x) => (y) { y = GlobalMaxPool(x) }", LACKS("GlobalMaxPool"),
     "ReduceMax<keepdims=1>(x, [2])"},
    {"unpooling scatters",
     "(float[2,2,4,4] x) => (y) { p, i = MaxPool<kernel_shape = [2,2], strides = [2,2]>(x) y = MaxUnpool<kernel_shape "
     "= [2,2], strides = [2,2]>(p, i) }",
     LACKS("MaxUnpool"),
     "MaxPool<kernel_shape=[2,2], strides=[2,2]>(x) Expand(0, [64]) Reshape(_, [-1]) Reshape(_, [-1]) "
     "ScatterElements(_, _, _) Reshape(_, [2,2,4,4])"},
    {"unpooling to another shape",
     "(float[1,1,2,2] x, int64[1,1,2,2] i) => (y) <int64[4] s = {1,1,5,5}> { y = MaxUnpool<kernel_shape = [2,2], "
     "strides = [2,2]>(x, i, s) }",
     LACKS("MaxUnpool"), "refused: npu does not allow MaxUnpool"},
};

int main(void) {
    return RUN_WORKAROUNDS(rows);
}
