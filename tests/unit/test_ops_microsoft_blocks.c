#include "tests/unit/support.h"

#define RUNTIME IMPORTS("\"\": 21, \"com.microsoft\": 1")

static const Case cases[] = {
    {"packed weights",
     RUNTIME "(float[n,32] a, uint8[3,2,8] b, float[6] s) => (y) { y = com.microsoft.MatMulNBits<K=32, N=3, bits=4, "
             "block_size=16>(a, b, s) }",
     "float[n,3]"},
    {"too few scales",
     RUNTIME "(float[n,32] a, uint8[3,2,8] b, float[3] s) => (y) { y = com.microsoft.MatMulNBits<K=32, N=3, bits=4, "
             "block_size=16>(a, b, s) }",
     "shape/mismatch", "6 elements"},
    {"four-bit floats",
     RUNTIME "(float[n,32] a, uint8[48] b, float[6] s) => (y) { y = com.microsoft.MatMulBnb4<K=32, N=3, quant_type=1, "
             "block_size=16>(a, b, s) }",
     "float[n,3]"},
    {"packed rows",
     RUNTIME "(uint8[9,16] d, int64[n] i, float[9,2] s) => (y) { y = "
             "com.microsoft.GatherBlockQuantized<block_size=16>(d, i, s) }",
     "float[n,32]"},
};

int main(void) {
    return RUN_CASES(cases);
}
