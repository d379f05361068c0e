#include "tests/unit/conversion.h"

#define AT(opset) MICROSOFT_OPSET(opset)
#define GEMM(activation)                                                                                               \
    AT(17)                                                                                                             \
    "(float[n,3] a, float[2,3] b, float[2] c) => (y) { y = com.microsoft.FusedGemm<transB = 1, alpha = 0.5, "          \
    "activation = " activation ">(a, b, c) }"
#define DISTANCES(metric)                                                                                              \
    AT(17) "(float[2,3] a, float[5,3] b) => (y) { y = com.microsoft.CDist<metric = \"" metric "\">(a, b) }"

static const Lowering rows[] = {
    {"a scaled product",
     AT(17) "(float[n,2,3] a, float[n,4,3] b) => (y) { y = com.microsoft.FusedMatMul<transB = 1, alpha = 0.5>(a, b) }",
     "Transpose<perm=[0,2,1]>(b) MatMul(a, _) Mul(_, 0.5)"},
    {"batch axes that move",
     AT(17) "(float[3,2,5,4] a, float[4,2,5,6] b) => (y) { y = com.microsoft.FusedMatMul<transBatchA = 1, transBatchB "
            "= 1>(a, b) }",
     "Transpose<perm=[1,2,0,3]>(a) Transpose<perm=[1,2,0,3]>(b) MatMul(_, _)"},
    {"batch axes that move before a swap",
     AT(17) "(float[4,2,3] a, float[2,4,6] b) => (y) { y = com.microsoft.FusedMatMul<transBatchA = 1, transA = 1>(a, "
            "b) }",
     "Transpose<perm=[1,2,0]>(a) MatMul(_, b)"},
    {"a list is not transposed",
     AT(17) "(float[3] a, float[3,2] b) => (y) { y = com.microsoft.TransposeMatMul<transA = 1>(a, b) }",
     "MatMul(a, b)"},
    {"a scaled product of float16",
     AT(17) "(float16[2,3] a, float16[3,2] b) => (y) { y = com.microsoft.FusedMatMul<alpha = 0.5>(a, b) }",
     "Cast<to=1>(a) Cast<to=1>(b) MatMul(_, _) Mul(_, 0.5) Cast<to=10>(_)"},
    {"a Gemm and Tanh", GEMM("\"Tanh\""), "Gemm<alpha=0.5, beta=1, transA=0, transB=1>(a, b, c) Tanh(_)"},
    {"a Gemm and Selu", GEMM("\"Selu\", activation_alpha = 2.0, activation_gamma = 3.0"),
     "Gemm<*>(a, b, c) Selu<alpha=2, gamma=3>(_)"},
    {"a Gemm and HardSigmoid", GEMM("\"HardSigmoid\", activation_alpha = 0.25, activation_beta = 0.75"),
     "Gemm<*>(a, b, c) HardSigmoid<alpha=0.25, beta=0.75>(_)"},
    {"a Gemm and ScaledTanh", GEMM("\"ScaledTanh\", activation_alpha = 2.0, activation_beta = 0.25"),
     "Gemm<*>(a, b, c) Mul(_, 0.25) Tanh(_) Mul(_, 2)"},
    {"a Gemm and ParametricSoftplus", GEMM("\"ParametricSoftplus\", activation_alpha = 2.0, activation_beta = 0.25"),
     "Gemm<*>(a, b, c) Mul(_, 0.25) Softplus(_) Mul(_, 2)"},
    {"GemmFastGelu",
     AT(20) "(float[n,3] a, float[3,2] b, float[2] c) => (y) { y = com.microsoft.GemmFastGelu(a, b, c) }",
     "MatMul(a, b) Add(_, c) Gelu<approximate=\"tanh\">(_)"},
    {"distances", DISTANCES("euclidean"), "* Abs(_) Sqrt(_)"},
    {"squared distances", DISTANCES("sqeuclidean"), "* Abs(_)"},
    {"other distances", DISTANCES("cosine"), "refused: only Euclidean"},
    {"Trilu", AT(14) "(float[n,4] x, int64[1] k) => (y) { y = com.microsoft.Trilu<upper = 0>(x, k) }",
     "Squeeze(k, [0]) Trilu<upper=0>(x, _)"},
    {"Trilu before opset 14", AT(12) "(float[3,4] x) => (y) { y = com.microsoft.Trilu(x) }", "*Where(*"},
};

int main(void) {
    return RUN_LOWERINGS(rows);
}
