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
    {"distances",
     RUNTIME "(float[n,3] a, float[2,3] b) => (y) { y = com.microsoft.CDist<metric=\"sqeuclidean\">(a, b) }",
     "torch.cdist(x0, x1).square()"},
    {"a triangle", RUNTIME "(float[n,3] a) => (y) <int64 k = {1}> { y = com.microsoft.Trilu<upper=0>(a, k) }",
     "torch.tril(x0, diagonal=1)"},
    {"an inverse", RUNTIME "(float[n,2,2] a) => (y) { y = com.microsoft.Inverse(a) }",
     "torch.linalg.inv(x0.double()).to(x0.dtype)"},
};

int main(void) {
    return RUN_CALLS(cases);
}
