#include "tests/unit/support.h"

#define RUNTIME IMPORTS("\"\": 21, \"com.microsoft\": 1")

static const Case cases[] = {
    {"projections and a cache",
     RUNTIME "(float[n,t,8] x, float[8,24] w, float[24] b, float[2,n,2,p,4] c) => (y, s) { y, s = "
             "com.microsoft.Attention<num_heads=2>(x, w, b, \"\", c) }",
     "float[n,t,8], float[2,n,2,t+p,4]"},
    {"narrow values",
     RUNTIME "(float[n,t,8] x, float[8,20] w) => (y) { y = com.microsoft.Attention<num_heads=2, "
             "qkv_hidden_sizes=[8,8,4]>(x, w) }",
     "float[n,t,4]"},
    {"two hidden sizes",
     RUNTIME "(float[n,t,8] x, float[8,20] w) => (y) { y = com.microsoft.Attention<num_heads=2, "
             "qkv_hidden_sizes=[8,8]>(x, w) }",
     "attribute/value"},
    {"quantized projections",
     RUNTIME "(uint8[n,t,8] x, int8[8,24] w, float[24] b, float s) => (y) { y = "
             "com.microsoft.QAttention<num_heads=2>(x, w, b, s, b) }",
     "float[n,t,8]"},
    {"cross attention",
     RUNTIME "(float[n,t,8] q, float[n,2,l,4] k) => (y) { y = com.microsoft.MultiHeadAttention<num_heads=2>(q, k, k) }",
     "float[n,t,8]"},
    {"all in the query",
     RUNTIME "(float[n,t,2,3,4] q) => (y, k) { y, k = com.microsoft.MultiHeadAttention<num_heads=2>(q) }",
     "float[n,t,8], float[n,2,t,4]"},
    {"a linear state",
     RUNTIME "(float[n,t,8] q, float[n,t,6] v) => (y, s) { y, s = com.microsoft.LinearAttention<q_num_heads=2, "
             "kv_num_heads=2, update_rule=\"linear\">(q, q, v) }",
     "float[n,t,6], float[n,2,4,3]"},
};

int main(void) {
    return RUN_CASES(cases);
}
