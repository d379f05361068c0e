#include "tests/unit/support.h"

#define RUNTIME IMPORTS("\"\": 21, \"com.microsoft\": 1")

static const Case cases[] = {
    {"a cache that is a buffer",
     RUNTIME "(float[1,1,16] q, float[1,1,8] k, float[1,2,64,4] c, int32[1] l) => (y, a) <int32 t = {9}> { y, a, b = "
             "com.microsoft.GroupQueryAttention<num_heads=4, kv_num_heads=2>(q, k, k, c, c, l, t) }",
     "float[1,1,16], float[1,2,64,4]"},
    {"packed groups",
     RUNTIME "(float[n,s,32] q, int32[n] l, int32 t) => (y) { y, a, b = com.microsoft.GroupQueryAttention<num_heads=4, "
             "kv_num_heads=2>(q, \"\", \"\", \"\", \"\", l, t) }",
     "float[n,s,16]"},
    {"caches that differ",
     RUNTIME "(float[1,3,8] x, int64[1] p, float[9,4] c, float[9,2] s) => (y) { y = com.microsoft.RotaryEmbedding(x, "
             "p, c, s) }",
     "shape/mismatch"},
};

int main(void) {
    return RUN_CASES(cases);
}
