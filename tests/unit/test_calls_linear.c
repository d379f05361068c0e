#include "tests/unit/calls.h"

static const CallCase cases[] = {
    {"a product", "(float[n,2,3] a, float[3] b) => (y) { y = MatMul(a, b) }", "torch.matmul(x0, x1)"},
    {"unsigned factors", "(uint32[n,3] a, uint32[3,2] b) => (y) { y = MatMul(a, b) }",
     "torch.matmul(x0.long(), x1.long()).to(torch.uint32)"},
    {"a linear layer", "(float[n,3] a, float[2,3] b, float[2] c) => (y) { y = Gemm<transB=1>(a, b, c) }",
     "F.linear(x0, x1, x2)"},
    {"a scaled sum",
     "(float[3,n] a, float[3,2] b, float[n,1] c) => (y) { y = Gemm<transA=1, alpha=0.5, beta=2.0>(a, b, c) }",
     "torch.addmm(x2, x0.T, x1, beta=2.0, alpha=0.5)"},
    {"no bias", "(float[n,3] a, float[3,2] b) => (y) { y = Gemm<alpha=0.5>(a, b) }", "0.5 * torch.mm(x0, x1)"},
    {"integers by whole factors", "(int32[n,3] a, int32[3,2] b, int32[2] c) => (y) { y = Gemm<alpha=2.0>(a, b, c) }",
     "(2 * torch.mm(x0.long(), x1.long()) + x2.long()).to(x0.dtype)"},
    {"integers by a fraction", "(int32[n,3] a, int32[3,2] b) => (y) { y = Gemm<alpha=0.5>(a, b) }",
     "no call: whole numbers"},
    {"a determinant of halves", "(float16[n,2,2] a) => (y) { y = Det(a) }",
     "torch.linalg.det(x0.float()).to(x0.dtype)"},
    {"zero points of columns",
     "(uint8[n,3] a, uint8[3,2] b, uint8 p, uint8[2] q) => (y) { y = MatMulInteger(a, b, p, q) }",
     "torch.matmul(x0.int() - x2, x1.int() - x3)"},
    {"zero points of rows", "(uint8[2,3] a, uint8[3,n] b, uint8[2,1] p) => (y) { y = MatMulInteger(a, b, p) }",
     "torch.matmul(x0.int() - x2, x1.int())"},
    {"a quantized product",
     "(uint8[n,3] a, uint8[3,2] b) => (y) <float s = {0.13}, uint8 z = {3}, float[2] t = {0.7, 0.3}, uint8[2] w = {1, "
     "2}> { y = QLinearMatMul(a, s, z, b, t, w, s, z) }",
     "torch.clamp(torch.round(*) + x7.float(), 0, 255).to(torch.uint8)"},
};

int main(void) {
    return RUN_CALLS(cases);
}
