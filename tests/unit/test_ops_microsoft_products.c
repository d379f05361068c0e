#include "tests/unit/support.h"

#define RUNTIME IMPORTS("\"\": 21, \"com.microsoft\": 1")

static const Case cases[] = {
    {"transposed batches",
     RUNTIME "(float[3,n,4] a, float[n,5,4] b) => (y) { y = com.microsoft.FusedMatMul<transBatchA=1, transB=1>(a, b) }",
     "float[n,3,5]"},
    {"a bias too long",
     RUNTIME "(float[2,4] x, float[4,3] w, float[4] b) => (y) { y = com.microsoft.GemmFastGelu(x, w, b) }",
     "shape/mismatch"},
    {"not square", RUNTIME "(float[2,3] x) => (y) { y = com.microsoft.Inverse(x) }", "shape/mismatch"},
    {"distances", RUNTIME "(float[n,3] a, float[m,3] b) => (y) { y = com.microsoft.CDist(a, b) }", "float[n,m]"},
    {"a list has no triangle", RUNTIME "(float[3] x) => (y) { y = com.microsoft.Trilu(x) }", "shape/rank"},
};

int main(void) {
    return RUN_CASES(cases);
}
