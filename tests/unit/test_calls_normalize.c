#include "tests/unit/calls.h"

static const CallCase cases[] = {
    {"batch",
     "(float[n,3,h,w] x, float[3] s, float[3] b, float[3] m, float[3] u) => (y) { v = Abs(u) y = "
     "BatchNormalization<epsilon=0.001>(x, s, b, m, v) }",
     "F.batch_norm(x0, x3, x4, x1, x2, eps=0.001)", "torch.nn.BatchNorm2d"},
    {"batch of mixed types",
     "(float16[n,3] x, float[3] s, float[3] b, float[3] m, float[3] u) => (y) { v = Abs(u) y = "
     "BatchNormalization(x, s, b, m, v) }",
     "F.batch_norm(x0.double(), *.to(x0.dtype)", "torch.nn.BatchNorm1d"},
    {"batch in training",
     "(float[n,3,5] x, float[3] s, float[3] b, float[3] m, float[3] u) => (y, z, r) { y, z, r = "
     "BatchNormalization<training_mode=1>(x, s, b, m, u) }",
     "*torch.batch_norm(x0, x1, x2, None, None, True*"},
    {"statistics for each element",
     OPSET(7) "(float[n,3,2] x, float[3,2] s, float[3,2] u) => (y) { v = Abs(u) y = "
              "BatchNormalization<spatial=0>(x, s, s, u, v) }",
     "*x3.flatten()*.reshape(x0.shape)"},
    {"training without statistics",
     OPSET(6) "(float[n,3] x, float[3] s, float[3] b, float[3] m, float[3] u) => (y) { y = BatchNormalization(x, s,"
              " b, m, u) }",
     "no call: is_test"},
    {"instance", "(float[n,3,5] x, float[3] s, float[3] b) => (y) { y = InstanceNormalization(x, s, b) }",
     "F.instance_norm(x0, weight=x1, bias=x2)", "torch.nn.InstanceNorm1d"},
    {"instance of any size", "(float[n,3,h,w] x, float[3] s, float[3] b) => (y) { y = InstanceNormalization(x, s, b) }",
     "torch.group_norm(x0, 3, x1, x2)"},
    {"groups", "(float[n,4,5] x, float[4] s, float[4] b) => (y) { y = GroupNormalization<num_groups=2>(x, s, b) }",
     "F.group_norm(x0, 2, x1, x2)"},
    {"a scale for each group",
     OPSET(18) "(float[n,4,5] x, float[2] s, float[2] b) => (y) { y = GroupNormalization<num_groups=2>(x, s, b) }",
     "*x1.repeat_interleave(4 // 2)*"},
    {"layer", "(float[n,8] x, float[8] s, float[8] b) => (y) { y = LayerNormalization(x, s, b) }",
     "F.layer_norm(x0, (8,), x1, x2)"},
    {"layer that broadcasts", "(float[n,h,8] x, float[8] s) => (y, z) { y, z = LayerNormalization<axis=1>(x, s) }",
     "*F.layer_norm(x0, x0.shape[1:]) * x1, mean)*"},
    {"root mean square", "(float[n,8] x, float[8] s) => (y) { y = RMSNormalization<epsilon=0.001>(x, s) }",
     "F.rms_norm(x0, (8,), x1, eps=0.001)"},
    {"response", "(float[n,5,3,3] x) => (y) { y = LRN<size=3, alpha=0.5, bias=2.0>(x) }",
     "F.local_response_norm(x0, 3, alpha=0.5, k=2.0)"},
    {"an even response", "(float[4,4,3,3] x) => (y) { y = LRN<size=2, alpha=0.5>(x) }",
     "F.local_response_norm(x0.flip(1), 2, alpha=0.5).flip(1)"},
    {"unit length", "(float[n,5] x) => (y) { y = LpNormalization<p=1>(x) }", "*vector_norm(x0, 1, -1, keepdim=True))"},
    {"mean and variance", "(float[n,5,3,3] x) => (y) { y = MeanVarianceNormalization(x) }",
     "(x0 - x0.mean((0, 2, 3), keepdim=True)) / *"},
};

int main(void) {
    return RUN_CALLS(cases);
}
