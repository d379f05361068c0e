#include "tests/unit/calls.h"

static const CallCase cases[] = {
    {"Affine", OPSET(8) "(float[n,3] a) => (y) { y = Affine<alpha=2.0, beta=0.5>(a) }", "2.0 * x0 + 0.5"},
    {"Scale", OPSET(8) "(float[n,3] a) => (y) { y = Scale<scale=2.0>(a) }", "2.0 * x0"},
    {"ScaledTanh", OPSET(8) "(float[n,3] a) => (y) { y = ScaledTanh<alpha=2.0, beta=0.5>(a) }",
     "2.0 * torch.tanh(0.5 * x0)"},
    {"ParametricSoftplus", OPSET(8) "(float[n,3] a) => (y) { y = ParametricSoftplus<alpha=2.0, beta=0.5>(a) }",
     "2.0 * F.softplus(0.5 * x0)"},
    {"ImageScaler", OPSET(8) "(float[n,2,3,4] a) => (y) { y = ImageScaler<scale=0.5, bias=[1.0, 2.0]>(a) }",
     "0.5 * x0 + x0.new_tensor([1.0, 2.0])[:, None, None]"},
    {"Crop by borders", OPSET(8) "(float[n,2,7,9] a) => (y) { y = Crop<border=[1,2,3,0]>(a) }", "x0[:, :, 2:, 1:-3]"},
    {"Crop to a size", OPSET(8) "(float[n,2,7,9] a) => (y) { y = Crop<border=[1,2,0,0], scale=[3,4]>(a) }",
     "x0[:, :, 2:2 + 3, 1:1 + 4]"},
    {"the old MeanVarianceNormalization", OPSET(8) "(float[n,2,3,4] a) => (y) { y = MeanVarianceNormalization(a) }",
     "(x0 - x0.mean(*"},
    {"only the mean, across channels",
     OPSET(8) "(float[n,2,3,4] a) => (y) { y = MeanVarianceNormalization<across_channels=1, normalize_variance=0>(a) }",
     "x0 - x0.mean((0, 1, 2, 3), keepdim=True)"},
    {"the old ThresholdedRelu", OPSET(8) "(float[n,3] a) => (y) { y = ThresholdedRelu<alpha=0.5>(a) }",
     "torch.where(x0 > 0.5, x0, 0)"},
};

int main(void) {
    return RUN_CALLS(cases);
}
