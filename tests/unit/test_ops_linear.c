#include "tests/unit/support.h"

static const Case cases[] = {
    {"batches broadcast", "(float[n,1,3,4] a, float[5,4,6] b) => (y) { y = MatMul(a, b) }", "float[n,5,3,6]"},
    {"lists lose their axis", "(float[4] a, float[2,4,3] b) => (y, z) { y = MatMul(a, b) z = MatMul(a, a) }",
     "float[2,3], float[]"},
    {"an inner size is required", "(float[2,k] a, float[4,3] b) => (y) { y = MatMul(a, b) }", "float[2,3] if k == 4"},
    {"a missing Transpose", "(float[2,4] a, float[3,4] b) => (y) { y = MatMul(a, b) }", "shape/mismatch",
     "Transpose its last two"},
    {"batches clash", "(float[2,3,4] a, float[5,4,6] b) => (y) { y = MatMul(a, b) }", "shape/broadcast"},
    {"no scalars", "(float a, float[4] b) => (y) { y = MatMul(a, b) }", "shape/rank"},
    {"both transposed", "(float[4,n] a, float[3,4] b, float[3] c) => (y) { y = Gemm<transA=1, transB=1>(a, b, c) }",
     "float[n,3]"},
    {"a missing transB", "(float[2,4] a, float[3,4] b) => (y) { y = Gemm(a, b) }", "shape/mismatch", "check transB"},
    {"a bias too long", "(float[2,4] a, float[4,3] b, float[4] c) => (y) { y = Gemm(a, b, c) }", "shape/broadcast"},
    {"zero points by line",
     "(uint8[2,4] a, uint8[5,4,3] b, uint8[2] p, uint8[5,1,3] q) => (y) { y = MatMulInteger(a, b, p, q) }",
     "int32[5,2,3]"},
    {"too many zero points", "(uint8[2,4] a, uint8[4,3] b, uint8[4] q) => (y) { y = MatMulInteger(a, b, \"\", q) }",
     "shape/mismatch", "3 columns"},
    {"a quantized product",
     "(uint8[2,4] a, uint8[4,3] b, float s, uint8 z) => (y) { y = QLinearMatMul(a, s, z, b, s, z, s, z) }",
     "uint8[2,3]"},
    {"determinants", "(float[n,3,3] x) => (y) { y = Det(x) }", "float[n]"},
    {"not square", "(float[3,4] x) => (y) { y = Det(x) }", "shape/mismatch", "square"},
};

int main(void) {
    return RUN_CASES(cases);
}
