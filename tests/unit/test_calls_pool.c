#include "tests/unit/calls.h"

static const CallCase cases[] = {
    {"max",
     "(float[n,2,9,9] x) => (y) { y = MaxPool<kernel_shape=[3,3], strides=[2,2], pads=[1,1,1,1], "
     "ceil_mode=1>(x) }",
     "F.max_pool2d(x0, 3, stride=2, padding=1, ceil_mode=True)"},
    {"max with uneven pads",
     "(int8[n,2,h] x) => (y) { y = MaxPool<kernel_shape=[3], strides=[2], pads=[2,1], ceil_mode=1>(x) }",
     "F.max_pool1d(F.pad(x0.float(), (2, 2), value=-torch.inf), 3, stride=2).to(x0.dtype)", "torch.nn.MaxPool1d"},
    {"max to the same size",
     "(float[1,2,h,w] x) => (y) { y = MaxPool<kernel_shape=[3,2], strides=[2,2], auto_pad=\"SAME_LOWER\">(x)"
     " }",
     "F.max_pool2d(F.pad(*"},
    {"a lone window overhangs", "(float[1,2,2] x) => (y) { y = MaxPool<kernel_shape=[3], strides=[2]>(x) }",
     "F.max_pool1d(F.pad(x0, (0, 1), value=-torch.inf), 3, stride=2)"},
    {"indices",
     "(float[n,2,5,6] x) => (y, z) { y, z = MaxPool<kernel_shape=[2,2], dilations=[2,1], "
     "pads=[1,0,0,1]>(x) }",
     "*return_indices=True))"},
    {"indices by column", "(float[n,2,3,4,5] x) => (y, z) { y, z = MaxPool<kernel_shape=[2,2,2], storage_order=1>(x) }",
     "*transpose(2, -1)*"},
    {"max over four axes", "(float[1,2,3,3,3,3] x) => (y) { y = MaxPool<kernel_shape=[2,2,2,2]>(x) }",
     "x0.unfold(2, 2, 1).amax(-1)*"},
    {"average", "(float[n,2,8,8] x) => (y) { y = AveragePool<kernel_shape=[3,3], pads=[1,1,1,1]>(x) }",
     "F.avg_pool2d(x0, 3, stride=1, padding=1, count_include_pad=False)"},
    {"average counts pads",
     "(float[n,2,8,8] x) => (y) { y = AveragePool<kernel_shape=[3,3], strides=[2,2], pads=[1,1,1,1], "
     "ceil_mode=1, count_include_pad=1>(x) }",
     "F.avg_pool2d(x0, 3, stride=2, padding=1, ceil_mode=True)"},
    {"average counts uneven pads",
     "(float[1,2,h,w] x) => (y) { y = AveragePool<kernel_shape=[3,3], strides=[2,3], pads=[2,1,0,1], "
     "ceil_mode=1, count_include_pad=1>(x) }",
     "*value=1*"},
    {"dilated average", "(float16[n,2,9] x) => (y) { y = AveragePool<kernel_shape=[3], dilations=[2], pads=[1,2]>(x) }",
     "*[..., ::2].sum(-1)*(x0.float()).to(x0.dtype)"},
    {"average of a small volume",
     OPSET(7) "(float[1,2,d,2,4] x) => (y) { y = AveragePool<kernel_shape=[3,3,3], pads=[1,1,1,1,1,1]>(x) }",
     "*unfold*", "torch.nn.AvgPool3d"},
    {"norm", "(float[n,2,6,6] x) => (y) { y = LpPool<kernel_shape=[2,2], p=3>(x) }",
     "F.lp_pool2d(x0.abs(), 3, 2, stride=1)"},
    {"padded norm", "(float[n,2,h] x) => (y) { y = LpPool<kernel_shape=[3], pads=[1,1], strides=[2], ceil_mode=1>(x) }",
     "*unfold(2, 3, 2).sum(-1)*"},
    {"global average", "(float[n,2,h,w] x) => (y) { y = GlobalAveragePool(x) }", "F.adaptive_avg_pool2d(x0, 1)"},
    {"global max", "(float[n,2,h] x) => (y) { y = GlobalMaxPool(x) }", "F.adaptive_max_pool1d(x0, 1)",
     "torch.nn.AdaptiveMaxPool1d"},
    {"global average of four axes", "(float[n,2,3,2,2,2] x) => (y) { y = GlobalAveragePool(x) }",
     "x0.mean(tuple(range(2, x0.dim())), keepdim=True)"},
    {"global norm", OPSET(18) "(float[n,2,h] x) => (y) { y = GlobalLpPool<p=3>(x) }",
     "torch.linalg.vector_norm(x0, 3, *"},
    {"unpool",
     "(float[n,2,h,4] x) => (y) { p, i = MaxPool<kernel_shape=[2,2], strides=[2,2], ceil_mode=1>(x) y = "
     "MaxUnpool<kernel_shape=[2,2], strides=[2,2]>(p, i) }",
     "x0.new_zeros(*, 4).put(x1, x0)"},
    {"unpool to another shape",
     "(float[1,1,2] x, int64[1,1,2] i) => (y) <int64[3] s = {1, 1, 5}> { y = MaxUnpool<kernel_shape=[2], "
     "strides=[2]>(x, i, s) }",
     "no call: Runtimes disagree"},
};

int main(void) {
    return RUN_CALLS(cases);
}
