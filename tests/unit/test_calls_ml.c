#include "tests/unit/calls.h"

static const CallCase cases[] = {
    {"features of a list",
     ML_OPSET(3) "(float[3] x) => (y) <int64[2] i = {2, 0}> { y = ai.onnx.ml.ArrayFeatureExtractor(x, i) }",
     "torch.atleast_2d(x0).index_select(-1, x1.flatten())"},
    {"a threshold", ML_OPSET(3) "(float[n,2] x) => (y) { y = ai.onnx.ml.Binarizer<threshold=0.5>(x) }",
     "(x0 > 0.5).to(x0.dtype)"},
    {"scaling", ML_OPSET(3) "(int64[n,2] x) => (y) { y = ai.onnx.ml.Scaler<offset=[1.0, 2.0], scale=[0.5, 3.0]>(x) }",
     "(x0.float() - torch.tensor(*)) * torch.tensor(*)"},
    {"a missing integer",
     ML_OPSET(
         3) "(int64[n,2] x) => (y) { y = ai.onnx.ml.Imputer<imputed_value_int64s=[7], replaced_value_int64=1>(x) }",
     "torch.where(x0 == 1, 7, x0).to(x0.dtype)"},
    {"the largest", ML_OPSET(3) "(float[n,2] x) => (y) { y = ai.onnx.ml.Normalizer(x) }",
     "*x0.amax(-1, keepdim=True))"},
    {"the sum of magnitudes", ML_OPSET(3) "(float[n,2] x) => (y) { y = ai.onnx.ml.Normalizer<norm=\"L1\">(x) }",
     "*x0.norm(1, -1, keepdim=True))"},
    {"the length", ML_OPSET(3) "(float[n,2] x) => (y) { y = ai.onnx.ml.Normalizer<norm=\"L2\">(x) }",
     "*x0.norm(2, -1, keepdim=True))"},
    {"categories", ML_OPSET(3) "(int64[n] x) => (y) { y = ai.onnx.ml.OneHotEncoder<cats_int64s=[2, 0, 1]>(x) }",
     "(x0.long().unsqueeze(-1) == *).float()"},
    {"labels",
     ML_OPSET(3) "(int64[n] x) => (y) { y = ai.onnx.ml.LabelEncoder<keys_int64s=[1, 2], values_floats=[0.5, 3.0], "
                 "default_float=9.0>(x) }",
     "*[m.int().argmax(-1)], 9.0)*"},
    {"a repeated key",
     ML_OPSET(3) "(int64[n] x) => (y) { y = ai.onnx.ml.LabelEncoder<keys_int64s=[1, 1], values_int64s=[2, 3]>(x) }",
     "no call: no lookup by value"},
    {"features cut and padded",
     ML_OPSET(3) "(float[n,2] x) => (y) { y = ai.onnx.ml.FeatureVectorizer<inputdimensions=[1, 3]>(x, x) }",
     "*for x, n in ((x0, 1), (x1, 3), )], 1)"},
    {"a regression",
     ML_OPSET(
         3) "(float[n,2] x) => (y) { y = ai.onnx.ml.LinearRegressor<coefficients=[1.0, 2.0], intercepts=[0.5]>(x) }",
     "F.linear(torch.atleast_2d(x0), *"},
    {"a classification",
     ML_OPSET(3) "(float[n,2] x) => (l, y) { l, y = ai.onnx.ml.LinearClassifier<coefficients=[1.0, 2.0, -1.0, 3.0], "
                 "intercepts=[0.5, 0.1], classlabels_ints=[4, 7], post_transform=\"SOFTMAX\">(x) }",
     "*[y.argmax(1)], y.softmax(1))*"},
    {"a probit",
     ML_OPSET(3) "(float[n,2] x) => (y) { y = ai.onnx.ml.LinearRegressor<coefficients=[1.0, 2.0], "
                 "post_transform=\"PROBIT\">(x) }",
     "no call: transforms these scores"},
};

int main(void) {
    return RUN_CALLS(cases);
}
