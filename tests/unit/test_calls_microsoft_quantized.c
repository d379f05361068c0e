#include "tests/unit/calls.h"

#define RUNTIME IMPORTS("\"\": 21, \"com.microsoft\": 1")

static const CallCase cases[] = {
    {"a sum",
     RUNTIME "(uint8[n,3] a, uint8[3] b) => (y) <float s = {0.13}, uint8 z = {3}, float t = {0.037}> { y = "
             "com.microsoft.QLinearAdd(a, s, z, b, t, z, t, z) }",
     "torch.clamp(torch.round(((x0.float() - x2) * x1 + (x3.float() - x5) * x4) / x6) + x7, 0, 255).to(torch.uint8)"},
    {"a product",
     RUNTIME "(uint8[n,3] a, uint8[3] b) => (y) <float s = {0.13}, uint8 z = {3}, float t = {0.037}> { y = "
             "com.microsoft.QLinearMul(a, s, z, b, s, z, t, z) }",
     "*((x0.float() - x2) * x1) * ((x3.float() - x5) * x4) / x6*"},
    {"a sigmoid",
     RUNTIME "(uint8[n] a) => (y) <float s = {0.13}, uint8 z = {3}, float t = {0.037}> { y = "
             "com.microsoft.QLinearSigmoid(a, s, z, t, z) }",
     "*torch.sigmoid((x0.float() - x2) * x1) / x3*"},
    {"a leaky rectifier",
     RUNTIME "(uint8[n] a) => (y) <float s = {0.13}, uint8 z = {3}, float t = {0.037}> { y = "
             "com.microsoft.QLinearLeakyRelu<alpha=0.3>(a, s, z, t, z) }",
     "*F.leaky_relu((x0.float() - x2) * x1, 0.3) / x3*"},
    {"a layer that gives floats",
     RUNTIME "(uint8[n,3] a, uint8[2,3] b, int32[2] c) => (y) <float s = {0.13}, uint8 z = {3}, float t = {0.037}> { y "
             "= com.microsoft.QGemm<transB=1, alpha=0.5>(a, s, z, b, t, z, c) }",
     "(torch.mm((x0.int() - x2), (x3.T.int() - x5)) + x6) * (0.5 * x1 * x4)"},
    {"a layer that gives integers",
     RUNTIME "(uint8[n,3] a, uint8[3,2] b) => (y) <float s = {0.13}, uint8 z = {3}, float t = {0.037}> { y = "
             "com.microsoft.QGemm(a, s, z, b, s, z, \"\", t, z) }",
     "* / x7) + x8, 0, 255).to(torch.uint8)"},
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
    {"scales along the second axis",
     RUNTIME "(int8[n,2,3] x, float[2] s, int8[2] z) => (y) { y = com.microsoft.DequantizeLinear(x, s, z) }",
     "* x1.reshape(-1, 1)"},
};

int main(void) {
    return RUN_CALLS(cases);
}
