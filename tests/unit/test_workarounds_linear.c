#include "tests/unit/conversion.h"

static const Workaround rows[] = {
    {"a row", "(float[3] a, float[n,3,4] b) => (y) { y = MatMul(a, b) }",
     NEEDS("MatMul", "rank(A) > 1 and rank(B) > 1"), "Unsqueeze(a, [0]) MatMul(_, b) Squeeze(_, [1])"},
    {"a column", "(float[n,2,3] a, float[3] b) => (y) { y = MatMul(a, b) }",
     NEEDS("MatMul", "rank(A) > 1 and rank(B) > 1"), "Unsqueeze(b, [1]) MatMul(a, _) Squeeze(_, [2])"},
    {"two vectors", "(float[3] a, float[3] b) => (y) { y = MatMul(a, b) }",
     NEEDS("MatMul", "rank(A) > 1 and rank(B) > 1"),
     "Unsqueeze(a, [0]) Unsqueeze(b, [1]) MatMul(_, _) Squeeze(_, [0,1])"},
    {"a batch is repeated", "(float[2,3,2,4] a, float[3,4,5] b) => (y) { y = MatMul(a, b) }",
     NEEDS("MatMul", "rank(A) == rank(B)"), "Expand(b, [2,3,1,1]) MatMul(a, _)"},
    {"a product and a sum",
     "(float[3,n] a, float[4,3] b, float[4] c) => (y) { y = Gemm<transA = 1, transB = 1, alpha = 2.0, beta = 0.5>(a, "
     "b, c) }",
     LACKS("Gemm"), "Transpose<perm=[1,0]>(a) Transpose<perm=[1,0]>(b) MatMul(_, _) Mul(_, 2) Mul(c, 0.5) Add(_, _)"},
    {"integers with a fraction", "(int32[2,3] a, int32[3,4] b) => (y) { y = Gemm<alpha = 0.5>(a, b) }", LACKS("Gemm"),
     "refused: npu does not allow Gemm"},
};

int main(void) {
    return RUN_WORKAROUNDS(rows);
}
