#include "tests/unit/calls.h"

#define RUNTIME IMPORTS("\"\": 21, \"com.microsoft\": 1")

static const CallCase cases[] = {
    {"several heads",
     RUNTIME "(float[n,t,8] q, float[n,3,8] k, float[24] b) => (y) { y = com.microsoft.MultiHeadAttention<num_heads=2, "
             "scale=0.3>(q, k, k, b) }",
     "*F.scaled_dot_product_attention(q, k, v, scale=0.3)*"},
    {"padded keys and a bias",
     RUNTIME "(float[2,t,8] q, float[2,3,8] k, float[1,2,t,3] a) => (y) <int32[2,3] m = {1, 1, 0, 1, 0, 1}> { y = "
             "com.microsoft.MultiHeadAttention<num_heads=2>(q, k, k, \"\", m, a) }",
     "*-10000.0*+ x5*"},
    {"causal behind a cache",
     RUNTIME "(float[n,3,8] q, float[n,2,p,4] c) => (y, k, v) { y, k, v = "
             "com.microsoft.MultiHeadAttention<num_heads=2, unidirectional=1>(q, q, q, \"\", \"\", \"\", c, c) }",
     "*.triu(k.shape[2] - q.shape[2] + 1)*"},
    {"packed operands", RUNTIME "(float[n,t,2,3,4] q) => (y) { y = com.microsoft.MultiHeadAttention<num_heads=2>(q) }",
     "no call: apart"},
    {"projections and lengths",
     RUNTIME "(float[2,3,8] x, float[8,24] w, float[24] b) => (y) <int32[2] m = {3, 2}> { y = "
             "com.microsoft.Attention<num_heads=2>(x, w, b, m) }",
     "*< x3.unsqueeze(1)*"},
    {"values of another size",
     RUNTIME "(float[n,t,8] x, float[8,20] w, float[20] b) => (y) { y = com.microsoft.Attention<num_heads=2, "
             "qkv_hidden_sizes=[8, 8, 4], unidirectional=1>(x, w, b) }",
     "*.split((8, 8, 4), 2)*"},
};

int main(void) {
    return RUN_CALLS(cases);
}
