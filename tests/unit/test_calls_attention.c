#include "tests/unit/calls.h"

static const CallCase cases[] = {
    {"causal", OPSET(23) "(float[n,2,t,4] q, float[n,2,3,4] k) => (y) { y = Attention<is_causal=1>(q, k, k) }",
     "F.scaled_dot_product_attention(x0, x1, x2, is_causal=True)"},
    {"a mask and a scale",
     OPSET(24) "(float[n,2,t,4] q, float[n,2,3,4] k, float[t,3] m) => (y) { y = Attention<scale=0.3>(q, k, k, m) }",
     "F.scaled_dot_product_attention(x0, x1, x2, attn_mask=x3, scale=0.3)"},
    {"packed and shared heads",
     OPSET(23) "(float[n,t,8] q, float[n,3,4] k) => (y) { y = Attention<q_num_heads=4, kv_num_heads=2>(q, k, k) }",
     "*enable_gqa=True).transpose(1, 2).flatten(2)"},
    {"causal behind a cache",
     OPSET(23) "(float[n,2,3,4] q, float[n,2,p,4] c) => (y, k, v) { y, k, v = Attention<is_causal=1>(q, q, q, \"\", c, "
               "c) }",
     "*.triu(x4.shape[2] + 1)*"},
    {"a mask of booleans",
     OPSET(23) "(float[1,2,2,4] q) => (y) <bool[2,2] m = {0, 1, 1, 0}> { y = Attention(q, q, q, m) }",
     "F.scaled_dot_product_attention(x0, x1, x2, attn_mask=x3)"},
    {"causal over padded keys",
     OPSET(24) "(float[2,2,2,4] q, float[2,2,4,4] k) => (y) <int64[2] l = {4, 3}> { y = Attention<is_causal=1>(q, k, "
               "k, \"\", \"\", \"\", l) }",
     "*.triu(1), -torch.inf)*"},
    {"scores before the cap",
     OPSET(23) "(float[n,2,t,4] q, float[n,2,3,4] k) => (y, s) { y, \"\", \"\", s = Attention<softcap=0.5>(q, k, k) }",
     "*, product))*"},
    {"a short mask",
     OPSET(24) "(float[n,2,t,4] q, float[n,2,3,4] k, float[t,2] m) => (y) { y = Attention(q, k, k, m) }",
     "*F.pad(x3.to(q.dtype), *"},
    {"padded keys",
     OPSET(24) "(float[2,2,t,4] q, float[2,2,3,4] k) => (y) <int64[2] l = {3, 1}> { y = Attention(q, k, k, \"\", \"\", "
               "\"\", l) }",
     "*< x6.reshape(-1, 1, 1, 1)*"},
    {"capped scores",
     OPSET(23) "(float[n,2,t,4] q, float[n,2,3,4] k) => (y, s) { y, \"\", \"\", s = Attention<softcap=0.5, "
               "qk_matmul_output_mode=3>(q, k, k) }",
     "*torch.tanh(product / 0.5) * 0.5*"},
    {"part of a head rotates",
     OPSET(23) "(float[n,t,12] x, float[n,t,2] c, float[n,t,2] s) => (y) { y = RotaryEmbedding<num_heads=2, "
               "rotary_embedding_dim=4, interleaved=1>(x, c, s) }",
     "*x[..., 4:]*.reshape(x0.shape)"},
    {"positions are looked up",
     OPSET(23) "(float[1,h,2,4] x, float[5,2] c, float[5,2] s) => (y) <int64[1,2] p = {4, 1}> { y = RotaryEmbedding(x, "
               "c, s, p) }",
     "*(x0, x1[x3].unsqueeze(1), x2[x3].unsqueeze(1))"},
    {"a decaying state",
     OPSET(27) "(float[n,t,8] q, float[n,t,4] k, float[n,t,2] g) => (y, s) { y, s = LinearAttention<q_num_heads=4, "
               "kv_num_heads=2, update_rule=\"gated\">(q, k, k, \"\", g) }",
     "*x4[:, t].float().unflatten(1, (2, -1, 1)).exp()*"},
};

int main(void) {
    return RUN_CALLS(cases);
}
