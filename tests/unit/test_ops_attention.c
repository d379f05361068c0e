#include "tests/unit/support.h"

#define PREVIEW IMPORTS("\"\": 26, \"ai.onnx.preview\": 1")

static const Case cases[] = {
    {"packed heads",
     "(float[n,s,32] q, float[n,t,16] k, float[n,t,6] v) => (y) { y = Attention<q_num_heads=4, kv_num_heads=2>(q, k, "
     "v) }",
     "float[n,s,12]"},
    {"a cache grows",
     "(float[1,4,3,8] q, float[1,2,5,8] k, float[1,2,p,8] c) => (y, a, b, w) { y, a, b, w = Attention(q, k, k, \"\", "
     "c, c) }",
     "float[1,4,3,8], float[1,2,p+5,8], float[1,2,p+5,8], float[1,4,3,p+5]"},
    {"half a cache", "(float[1,4,3,8] q, float[1,2,5,8] k) => (y) { y = Attention(q, k, k, \"\", k) }",
     "operator/inputs", "without past_value"},
    {"no count of heads", "(float[1,3,8] q) => (y) { y = Attention(q, q, q) }", "attribute/missing"},
    {"heads that do not group", "(float[1,4,3,8] q, float[1,2,5,8] k) => (y) { y = Attention(k, q, q) }",
     "shape/mismatch", "query heads"},
    {"head sizes differ", "(float[1,4,3,8] q, float[1,2,5,8] k, float[1,2,5,6] v) => (y) { y = Attention(q, v, k) }",
     "shape/mismatch", "head size"},
    {"a short mask is padded", "(float[1,4,3,8] q, float[1,2,5,8] k, bool[3,4] m) => (y) { y = Attention(q, k, k, m) }",
     "float[1,4,3,8]"},
    {"but not at opset 23",
     OPSET(23) "(float[1,4,3,8] q, float[1,2,5,8] k, bool[3,4] m) => (y) { y = Attention(q, k, k, m) }",
     "shape/broadcast"},
    {"a long mask", "(float[1,4,3,8] q, float[1,2,5,8] k, bool[3,6] m) => (y) { y = Attention(q, k, k, m) }",
     "shape/broadcast"},
    {"modified scores",
     PREVIEW "(float[1,4,3,8] q, float[1,2,5,8] k) => (y) { y = ai.onnx.preview.FlexAttention<score_mod = m (a) => (b) "
             "{ b = Neg(a) }>(q, k, k) }",
     "float[1,4,3,8]"},
    {"scores in another shape",
     PREVIEW "(float[1,4,3,8] q, float[1,2,5,8] k) => (y) { y = ai.onnx.preview.FlexAttention<score_mod = m (a) => (b) "
             "{ b = Einsum<equation=\"nhqk->nhkq\">(a) }>(q, k, k) }",
     "operator/region", "float[1,4,3,5]"},
    {"a modifier of two inputs",
     PREVIEW "(float[1,4,3,8] q, float[1,2,5,8] k) => (y) { y = ai.onnx.preview.FlexAttention<score_mod = m (a, c) => "
             "(b) { b = Add(a, c) }>(q, k, k) }",
     "operator/region", "2 inputs"},
    {"a linear state",
     "(float[n,t,32] q, float[n,t,16] k, float[n,t,6] v, float[n,t,2] g) => (y, s) { y, s = "
     "LinearAttention<q_num_heads=4, kv_num_heads=2>(q, k, v, \"\", g, g) }",
     "float[n,t,12], float[n,2,8,3]"},
    {"a missing decay",
     "(float[1,3,32] q, float[1,3,16] k) => (y, s) { y, s = LinearAttention<q_num_heads=4, kv_num_heads=2>(q, k, k) }",
     "operator/inputs", "needs decay"},
    {"a wide rate",
     "(float[1,3,32] q, float[1,3,16] k) => (y, s) { y, s = LinearAttention<q_num_heads=4, kv_num_heads=2, "
     "update_rule=\"delta\">(q, k, k, \"\", \"\", k) }",
     "shape/mismatch", "2 or 1"},
    {"a rotation",
     "(float[n,t,32] x, float[50,4] c, int64[n,t] p) => (y) { y = RotaryEmbedding<num_heads=4>(x, c, c, p) }",
     "float[n,t,32]"},
    {"caches too wide", "(float[1,2,3,8] x, float[1,3,8] c) => (y) { y = RotaryEmbedding(x, c, c) }", "shape/mismatch",
     "half the rotated"},
    {"more than a head",
     "(float[1,2,3,8] x, float[1,3,5] c) => (y) { y = RotaryEmbedding<rotary_embedding_dim=10>(x, c, c) }",
     "attribute/value"},
    {"a position past the caches",
     "(float[1,2,1,8] x, float[5,4] c) => (y) <int64[1,1] p = {5}> { y = RotaryEmbedding(x, c, c, p) }", "shape/index"},
};

int main(void) {
    return RUN_CASES(cases);
}
