#include "tests/unit/calls.h"

#define RUNTIME IMPORTS("\"\": 21, \"com.microsoft\": 1")

static const CallCase cases[] = {
    {"packed weights",
     RUNTIME "(float[n,40] a, uint8[2,3,8] b, float[6] s) => (y) { y = com.microsoft.MatMulNBits<K=40, N=2, bits=4, "
             "block_size=16>(a, b, s) }",
     "F.linear(x0, *[:, :40] - 8)*"},
    {"packed zero points",
     RUNTIME "(float[n,40] a, uint8[2,3,8] b, float[2,3] s, uint8[2,2] z) => (y) { y = com.microsoft.MatMulNBits<K=40, "
             "N=2, bits=4, block_size=16>(a, b, s, z) }",
     "*x3.reshape(2, -1, 1) >> *"},
};

int main(void) {
    return RUN_CALLS(cases);
}
