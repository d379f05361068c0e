#include "tests/unit/conversion.h"

static const Rewrite rewrites[] = {
    {"ceil_mode that drops no window stays",
     OPSET(22) "(float[n,2,8,8] x) => (y) { y = MaxPool<kernel_shape=[3,3], strides=[2,2], ceil_mode=1>(x) }", 13,
     "MaxPool<*ceil_mode=1*"},
    {"a window in the padding is dropped",
     OPSET(22) "(float[1,2,h,w] x) => (y) { y = MaxPool<kernel_shape=[2,2], strides=[3,3], ceil_mode=1>(x) }", 13,
     "MaxPool<*pads=[0,*0,*1,*1]>(x)"},
    {"ceil_mode becomes padding",
     OPSET(12) "(float[1,2,h,w] x) => (y, i) { y, i = MaxPool<kernel_shape=[3,3], strides=[2,2], pads=[1,1,1,1], "
               "ceil_mode=1>(x) }",
     9, "MaxPool<*pads=[1,*1,*2,*2]>(x)"},
    {"the overhang does not count",
     OPSET(19) "(float[1,2,h,w] x) => (y) { y = AveragePool<kernel_shape=[3,3], strides=[2,2], pads=[1,1,1,1], "
               "ceil_mode=1, count_include_pad=1>(x) }",
     17, "Pad*AveragePool*"},
    {"the overhang counts before opset 19",
     OPSET(11) "(float[1,2,h,w] x) => (y) { y = AveragePool<kernel_shape=[3,3], strides=[2,2], pads=[1,1,1,1], "
               "ceil_mode=1, count_include_pad=1>(x) }",
     19, "AveragePool<*count_include_pad=1*pads=[1,*1,*2,*2]>(x)"},
    {"dilated averages",
     OPSET(19) "(float[n,2,7,8] x) => (y) { y = AveragePool<kernel_shape=[2,3], strides=[2,2], dilations=[3,2], "
               "pads=[1,1,0,1], ceil_mode=1>(x) }",
     13, "Pad*Slice*Div(_, _)"},
    {"dilated averages that count padding",
     OPSET(19) "(float[n,2,7,8] x) => (y) { y = AveragePool<kernel_shape=[2,3], strides=[2,2], dilations=[3,2], "
               "pads=[1,1,0,1], ceil_mode=1, count_include_pad=1>(x) }",
     13, "Pad*Slice*Div(_, _)"},
    {"dilated maxima",
     OPSET(12) "(float[n,2,7,8] x) => (y) { y = MaxPool<kernel_shape=[2,2], dilations=[2,3], pads=[1,0,1,1]>(x) }", 9,
     "Pad*Max(_, _)"},
    {"dilated norms",
     OPSET(18) "(float[n,2,7,8] x) => (y) { y = LpPool<kernel_shape=[2,2], dilations=[2,3], strides=[2,3], p=3, "
               "ceil_mode=1>(x) }",
     13, "Abs(x)*Pow*"},
    {"norms with ceil_mode",
     OPSET(18) "(float[n,2,7,8] x) => (y) { y = LpPool<kernel_shape=[2,3], strides=[2,2], ceil_mode=1>(x) }", 13,
     "LpPool<*pads=*"},
    {"maxima of bytes", OPSET(12) "(uint8[n,2,4,4] x) => (y) { y = MaxPool<kernel_shape=[2,2]>(x) }", 11,
     "Cast<to=1>(x) MaxPool*Cast<to=2>(_)"},
    {"a whole exponent", OPSET(1) "(float[n,2,7,8] x) => (y) { y = GlobalLpPool<p=3.0>(x) }", 13,
     "GlobalLpPool<p=3>(x)"},
    {"a fractional exponent", OPSET(1) "(float[n,2,7,8] x) => (y) { y = GlobalLpPool<p=1.5>(x) }", 13,
     "Abs(x) Pow*ReduceSum*"},
    {"indices came later", OPSET(12) "(float[n,2,7,8] x) => (y, i) { y, i = MaxPool<kernel_shape=[2,2]>(x) }", 7,
     "refused: Indices"},
    {"padding that depends on sizes",
     OPSET(19) "(float[1,2,w] x) => (y) { y = AveragePool<kernel_shape=[2], dilations=[2], strides=[2], "
               "auto_pad=\"SAME_UPPER\">(x) }",
     13, "refused: its padding depends"},
};

int main(void) {
    return RUN_REWRITES(rewrites);
}
