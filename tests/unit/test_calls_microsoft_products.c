#include "tests/unit/calls.h"

#define RUNTIME IMPORTS("\"\": 21, \"com.microsoft\": 1")

static const CallCase cases[] = {
    {"moved axes",
     RUNTIME "(float[3,n,4] a, float[n,5,4] b) => (y) { y = com.microsoft.FusedMatMul<transBatchA=1, transB=1, "
             "alpha=0.5>(a, b) }",
     "0.5 * torch.matmul(x0.movedim(0, -2), x1.mT)"},
    {"a fused activation",
     RUNTIME "(float[n,3] a, float[2,3] b, float[2] c) => (y) { y = com.microsoft.FusedGemm<transB=1, "
             "activation=\"LeakyRelu\", activation_alpha=0.2>(a, b, c) }",
     "F.leaky_relu(F.linear(x0, x1, x2), 0.2)"},
    {"a fused GELU",
     RUNTIME "(float[n,3] a, float[3,2] b, float[2] c) => (y) { y = com.microsoft.GemmFastGelu(a, b, c) }",
     "F.gelu(torch.matmul(x0, x1) + x2, approximate=\"tanh\")"},
    {"integers to floats",
     RUNTIME "(uint8[n,3] a, uint8[3,2] b, float s, float[2] t, uint8 z, uint8[2] w, float[2] c) => (y) { y = "
             "com.microsoft.MatMulIntegerToFloat(a, b, s, t, z, w, c) }",
     "(torch.matmul(x0.int() - x4, x1.int() - x5) * (x2.float() * x3.float()) + x6).to(x2.dtype)"},
    {"quantized on the way",
     RUNTIME "(float[n,3] a, uint8[3,2] b, float[2] s, uint8[2] z) => (y) { y = com.microsoft.DynamicQuantizeMatMul(a, "
             "b, s, z) }",
     "*torch.matmul(y.int() - zero, x1.int() - x3)*"},
    {"wide integers", RUNTIME "(int16[n,3] a, int16[3,2] b) => (y) { y = com.microsoft.MatMulInteger16(a, b) }",
     "torch.matmul(x0.long(), x1.long()).to(*)"},
    {"packed weights",
     RUNTIME "(float[n,40] a, uint8[2,3,8] b, float[6] s) => (y) { y = com.microsoft.MatMulNBits<K=40, N=2, bits=4, "
             "block_size=16>(a, b, s) }",
     "F.linear(x0, *[:, :40] - 8)*"},
    {"packed zero points",
     RUNTIME "(float[n,40] a, uint8[2,3,8] b, float[2,3] s, uint8[2,2] z) => (y) { y = com.microsoft.MatMulNBits<K=40, "
             "N=2, bits=4, block_size=16>(a, b, s, z) }",
     "*x3.reshape(2, -1, 1) >> *"},
    {"scales along the second axis",
     RUNTIME "(int8[n,2,3] x, float[2] s, int8[2] z) => (y) { y = com.microsoft.DequantizeLinear(x, s, z) }",
     "* x1.reshape(-1, 1)"},
    {"distances",
     RUNTIME "(float[n,3] a, float[2,3] b) => (y) { y = com.microsoft.CDist<metric=\"sqeuclidean\">(a, b) }",
     "torch.cdist(x0, x1).square()"},
    {"a triangle", RUNTIME "(float[n,3] a) => (y) <int64 k = {1}> { y = com.microsoft.Trilu<upper=0>(a, k) }",
     "torch.tril(x0, diagonal=1)"},
    {"an inverse", RUNTIME "(float[n,2,2] a) => (y) { y = com.microsoft.Inverse(a) }",
     "torch.linalg.inv(x0.double()).to(x0.dtype)"},
    {"a new axis", RUNTIME "(float[n,2] a) => (y) <int32 k = {-1}> { y = com.microsoft.ExpandDims(a, k) }",
     "x0.unsqueeze(x1.item())"},
};

int main(void) {
    return RUN_CALLS(cases);
}
