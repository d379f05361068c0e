#include "tests/unit/conversion.h"

static const Rewrite rewrites[] = {
    {"Affine", OPSET(8) "(float[n,3] a) => (y) { y = Affine<alpha=2.0, beta=0.5>(a) }", 13, "Mul(a, 2) Add(_, 0.5)"},
    {"Scale", OPSET(8) "(float[n,3] a) => (y) { y = Scale<scale=2.0>(a) }", 13, "Mul(a, 2)"},
    {"ScaledTanh", OPSET(8) "(float[n,3] a) => (y) { y = ScaledTanh<alpha=2.0, beta=0.5>(a) }", 13,
     "Mul(a, 0.5) Tanh(_) Mul(_, 2)"},
    {"ParametricSoftplus", OPSET(8) "(float[n,3] a) => (y) { y = ParametricSoftplus<alpha=2.0, beta=0.5>(a) }", 13,
     "Mul(a, 0.5) Softplus(_) Mul(_, 2)"},
    {"ImageScaler", OPSET(8) "(float[n,2,3,4] a) => (y) { y = ImageScaler<scale=0.5, bias=[1.0, 2.0]>(a) }", 13,
     "Mul(a, 0.5) Add(_, *)"},
    {"Crop by borders", OPSET(8) "(float[n,2,7,9] a) => (y) { y = Crop<border=[1,2,3,0]>(a) }", 13, "Slice(a, *)"},
    {"Crop to a size", OPSET(8) "(float[n,2,7,9] a) => (y) { y = Crop<border=[1,2,0,0], scale=[3,4]>(a) }", 13,
     "Slice(a, *)"},
    {"the old MeanVarianceNormalization", OPSET(8) "(float[n,2,3,4] a) => (y) { y = MeanVarianceNormalization(a) }", 13,
     "ReduceMean<*>(a) Sub(a, _)*Sqrt(_) Div(_, _)"},
    {"only the mean, across channels",
     OPSET(8) "(float[n,2,3,4] a) => (y) { y = MeanVarianceNormalization<across_channels=1, normalize_variance=0>(a) }",
     13, "ReduceMean<*>(a) Sub(a, _)"},
    {"the old ThresholdedRelu", OPSET(8) "(float[n,3] a) => (y) { y = ThresholdedRelu<alpha=0.5>(a) }", 13,
     "ThresholdedRelu<alpha=0.5>(a)"},
};

int main(void) {
    return RUN_REWRITES(rewrites);
}
