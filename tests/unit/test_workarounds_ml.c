#include "tests/unit/conversion.h"

#define SVM(attributes)                                                                                                \
    ML_OPSET(3)                                                                                                        \
    "(float[n,2] x) => (y) { y = ai.onnx.ml.SVMRegressor<n_supports = 2, coefficients = [2.0, -1.0], "                 \
    "support_vectors = [1.0, 0.5, -1.0, 2.0], kernel_params = [0.5, 1.5, 3.0], rho = [0.25], " attributes ">(x) }"

static const Workaround rows[] = {
    {"Scaler",
     ML_OPSET(3) "(float[n,2] x) => (y) { y = ai.onnx.ml.Scaler<offset = [1.0, 2.0], scale = [0.5, 3.0]>(x) }",
     LACKS("ai.onnx.ml.Scaler"), "Sub(x, [1,2]) Mul(_, [0.5,3])"},
    {"Binarizer", ML_OPSET(3) "(float[n,2] x) => (y) { y = ai.onnx.ml.Binarizer<threshold = 0.5>(x) }",
     LACKS("ai.onnx.ml.Binarizer"), "Greater(x, 0.5) Cast<to=1>(_)"},
    {"ArrayFeatureExtractor",
     ML_OPSET(3) "(float[n,3] x) => (y) <int64[2] i = {2, 0}> { y = ai.onnx.ml.ArrayFeatureExtractor(x, i) }",
     LACKS("ai.onnx.ml.ArrayFeatureExtractor"), "Gather<axis=1>(x, [2,0])"},
    {"labels are read from a column",
     ML_OPSET(3) "(float[n,3] x) => (y) <int32[3] k = {4, 5, 6}> { i = ArgMax<axis = 1>(x) "
                 "y = ai.onnx.ml.ArrayFeatureExtractor(k, i) }",
     LACKS("ai.onnx.ml.ArrayFeatureExtractor") ", " NEEDS("Gather", "axis == 0"),
     "ArgMax<axis=1>(x) Reshape(_, [-1,1]) Gather([4,5,6], _) Reshape(_, [1,-1])"},
    {"OneHotEncoder", ML_OPSET(3) "(int64[n,1] x) => (y) { y = ai.onnx.ml.OneHotEncoder<cats_int64s = [1, 0, 2]>(x) }",
     LACKS("ai.onnx.ml.OneHotEncoder"), "Unsqueeze(x, [2]) Equal(_, [1,0,2]) Cast<to=1>(_)"},
    {"categories that are strings",
     ML_OPSET(3) "(string[n] x) => (y) { y = ai.onnx.ml.OneHotEncoder<cats_strings = [\"a\"]>(x) }",
     LACKS("ai.onnx.ml.OneHotEncoder"), "refused: does not allow ai.onnx.ml.OneHotEncoder"},
    {"Imputer",
     ML_OPSET(3) "(float[n,2] x) => (y) { f = Floor(x) y = ai.onnx.ml.Imputer<imputed_value_floats = [5.0, 6.0]>(f) }",
     LACKS("ai.onnx.ml.Imputer"), "Floor(x) Equal(_, 0) Where(_, [5,6], _)"},
    {"Normalizer", ML_OPSET(3) "(float[n,3] x) => (y) { y = ai.onnx.ml.Normalizer<norm = \"L1\">(x) }",
     LACKS("ai.onnx.ml.Normalizer"), "ReduceL1<keepdims=1>(x, [1]) Equal(_, 0) Where(_, 1, _) Div(x, _)"},
    {"Normalizer by the greatest", ML_OPSET(3) "(float[n,3] x) => (y) { y = ai.onnx.ml.Normalizer(x) }",
     LACKS("ai.onnx.ml.Normalizer"), "ReduceMax<keepdims=1>(x, [1]) Equal(_, 0) Where(_, 1, _) Div(x, _)"},
    {"LinearRegressor",
     ML_OPSET(3) "(float[n,3] x) => (y) { y = ai.onnx.ml.LinearRegressor<targets = 2, coefficients = [1.0, 2.0, 3.0, "
                 "4.0, 5.0, 6.0], intercepts = [1.0, 2.0]>(x) }",
     LACKS("ai.onnx.ml.LinearRegressor"), "MatMul(x, [1,4,2,5,3,6]) Add(_, [1,2])"},
    {"SVMRegressor", SVM("kernel_type = \"LINEAR\""), LACKS("ai.onnx.ml.SVMRegressor"),
     "MatMul(x, [1,-1,0.5,2]) MatMul(_, [2,-1]) Add(_, 0.25)"},
    {"a radial kernel", SVM("kernel_type = \"RBF\""), LACKS("ai.onnx.ml.SVMRegressor"),
     "Unsqueeze(x, [1]) Sub(_, [1,0.5,-1,2]) Mul(_, _) ReduceSum<keepdims=0>(_, [2]) Mul(_, -0.5) Exp(_) "
     "MatMul(_, [2,-1]) Add(_, 0.25)"},
    {"a polynomial kernel", SVM("kernel_type = \"POLY\""), LACKS("ai.onnx.ml.SVMRegressor"),
     "MatMul(x, [1,-1,0.5,2]) Mul(_, 0.5) Add(_, 1.5) Pow(_, 3) MatMul(_, [2,-1]) Add(_, 0.25)"},
    {"a sigmoid kernel", SVM("kernel_type = \"SIGMOID\""), LACKS("ai.onnx.ml.SVMRegressor"),
     "MatMul(x, [1,-1,0.5,2]) Mul(_, 0.5) Add(_, 1.5) Tanh(_) MatMul(_, [2,-1]) Add(_, 0.25)"},
    {"one class", SVM("one_class = 1"), LACKS("ai.onnx.ml.SVMRegressor"),
     "refused: does not allow ai.onnx.ml.SVMRegressor"},
    {"LinearClassifier",
     ML_OPSET(3) "(float[n,2] x) => (y, p) { y, p = ai.onnx.ml.LinearClassifier<classlabels_ints = [4, 7], "
                 "coefficients = [1.0, -2.0, -1.0, 2.0], intercepts = [0.5, -0.5], post_transform = \"LOGISTIC\">(x) }",
     LACKS("ai.onnx.ml.LinearClassifier"),
     "MatMul(x, [1,-1,-2,2]) Add(_, [0.5,-0.5]) Sigmoid(_) ArgMax<axis=1, keepdims=0>(_) Gather([4,7], _)"},
    {"one row for two classes",
     ML_OPSET(3) "(float[n,2] x) => (y, p) { y, p = ai.onnx.ml.LinearClassifier<classlabels_ints = [4, 7], "
                 "coefficients = [1.0, -2.0], intercepts = [0.5]>(x) }",
     LACKS("ai.onnx.ml.LinearClassifier"), "refused: does not allow ai.onnx.ml.LinearClassifier"},
};

int main(void) {
    return RUN_WORKAROUNDS(rows);
}
