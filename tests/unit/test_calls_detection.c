#include "tests/unit/calls.h"

static const CallCase cases[] = {
    {"aligned regions",
     OPSET(16) "(float[2,3,8,8] x) => (y) <float[2,4] r = {0.5, 1, 6, 5.5, 2, 2, 2.3, 9}, int64[2] i = {1, 0}> { y ="
               " RoiAlign<output_height=2, output_width=3>(x, r, i) }",
     "torchvision.ops.roi_align(x0, *, (2, 3), aligned=True)"},
    {"the first RoiAlign",
     OPSET(10) "(float[2,3,8,8] x) => (y) <float[2,4] r = {0.5, 1, 6, 5.5, 2, 2, 2.3, 9}, int64[2] i = {1, 0}> { y ="
               " RoiAlign<spatial_scale=0.5, sampling_ratio=2>(x, r, i) }",
     "*(1, 1), spatial_scale=0.5, sampling_ratio=2)"},
    {"the largest sample",
     "(float[2,3,8,8] x) => (y) <float[2,4] r = {0.5, 1, 6, 5.5, 2, 2, 2.3, 9}, int64[2] i = {1, 0}> { y ="
     " RoiAlign<mode=\"max\">(x, r, i) }",
     "no call: only averages"},
    {"pooled regions",
     OPSET(18) "(float[2,3,8,8] x) => (y) <float[1,5] r = {1, 0.5, 1, 6, 5.5}> { y = "
               "MaxRoiPool<pooled_shape=[2,3]>(x, r) }",
     "torchvision.ops.roi_pool(x0, x1, (2, 3))"},
    {"boxes",
     "(float[n,20,4] b, float[n,3,20] s) => (y) <int64[1] m = {9}, float[1] o = {0.1}, float[1] t = {0.2}>"
     " { y = NonMaxSuppression(b, s, m, o, t) }",
     "*kept[scores[kept] > x4]*"},
    {"centered boxes",
     "(float[n,20,4] a, float[n,3,20] s) => (y) <int64 m = {9}> { b = Abs(a) y = "
     "NonMaxSuppression<center_point_box=1>(b, s, m) }",
     "*p - q / 2*"},
    {"no boxes wanted", "(float[1,5,4] b, float[1,3,5] s) => (y) { y = NonMaxSuppression(b, s) }",
     "torch.zeros(0, 3, *"},
};

int main(void) {
    return RUN_CALLS(cases);
}
