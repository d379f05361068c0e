#include "tests/unit/conversion.h"

static const Rewrite rewrites[] = {
    {"grouped heads",
     OPSET(23) "(float[b,4,s,8] q, float[b,2,t,8] k, float[b,2,t,6] v) => (y) "
               "{ y = Attention(q, k, v) }",
     18, "Gather<axis=1>(k, [0,0,1,1]) *Softmax<axis=3>(_) MatMul(_, _)"},
    {"causal, with dynamic lengths",
     OPSET(23) "(float[b,4,s,8] q, float[b,2,t,8] k, float[b,2,t,6] v) => (y) "
               "{ y = Attention<is_causal=1, scale=0.5>(q, k, v) }",
     11, "*Range(*Clip(*Softmax*"},
    {"causal, at the oldest opset",
     OPSET(23) "(float[b,2,3,4] q) => (y) "
               "{ y = Attention<is_causal=1>(q, q, q) }",
     7, "*Softmax*"},
    {"packed heads behind a cache",
     OPSET(23) "(float[b,s,16] q, float[b,s,8] k, float[b,s,6] v, float[b,2,p,4] pk, float[b,2,p,3] pv) => (y, ck, cv) "
               "{ y, ck, cv = Attention<q_num_heads=4, kv_num_heads=2, is_causal=1>(q, k, v, , pk, pv) }",
     13, "*Concat<axis=2>(pk, _)*Concat<axis=2>(pv, _)*Reshape(_, [0,0,12])"},
    {"a boolean mask",
     OPSET(23) "(float[b,4,s,8] q, float[b,2,t,8] k, float[b,2,t,6] v, bool[s,t] m) => (y) "
               "{ y = Attention(q, k, v, m) }",
     14, "*Cast<to=1>(m)*Softmax*"},
    {"capped scores",
     OPSET(23) "(float[b,4,s,8] q, float[b,2,t,8] k, float[b,2,t,6] v) => (y, z) "
               "{ y, , , z = Attention<softcap=2.0, qk_matmul_output_mode=1>(q, k, v) }",
     18, "*Tanh(_)*Softmax*"},
    {"masked scores",
     OPSET(23) "(float[b,4,s,8] q, float[b,2,t,8] k, float[b,2,t,6] v, float[s,t] m) => (y, z) "
               "{ y, , , z = Attention<qk_matmul_output_mode=2>(q, k, v, m) }",
     18, "*Add(_, m) Softmax*"},
    {"a softmax in double",
     OPSET(23) "(float[b,4,s,8] q, float[b,2,t,8] k, float[b,2,t,6] v) => (y, z) "
               "{ y, , , z = Attention<softmax_precision=11, qk_matmul_output_mode=3>(q, k, v) }",
     18, "*Cast<to=11>(_) Softmax*"},
    {"halves sum as float",
     OPSET(23) "(float16[b,2,s,4] q) => (y) "
               "{ y = Attention(q, q, q) }",
     18, "Cast<to=1>(q) *Cast<to=10>(_)"},
    {"dynamic heads",
     OPSET(23) "(float[b,h,s,d] q) => (y) "
               "{ y = Attention(q, q, q) }",
     18, "*Sqrt(_) Div(q, _)*"},
    {"a full mask stays",
     OPSET(24) "(float[b,4,s,8] q, float[b,2,t,8] k, float[b,2,t,6] v, float[s,t] m) => (y) "
               "{ y = Attention(q, k, v, m) }",
     23, "Attention(q, k, v, m)"},
    {"a short mask is padded",
     OPSET(24) "(float[b,2,3,4] q, float[3,2] m) => (y) "
               "{ y = Attention(q, q, q, m) }",
     23, "*Concat<axis=1>(m, _) Attention(q, q, q, _)"},
    {"a mask that may have one column is spread",
     OPSET(23) "(float[b,2,s,4] q, float[s,u] m) => (y) "
               "{ y = Attention(q, q, q, m) }",
     24, "*Expand(m, _) Attention(q, q, q, _)"},
    {"lengths of keys",
     OPSET(24) "(float[2,2,3,4] q) => (y) "
               "{ n = Constant<value=int64[2] {2, 3}>() y = Attention(q, q, q, , , , n) }",
     23, "*Softmax*"},
    {"attention of unknown rank",
     OPSET(23) "(float[] q) => (y) "
               "{ y = Attention(q, q, q) }",
     18, "refused: rank"},
    {"rotation of halves",
     OPSET(23) "(float[b,2,s,8] x, float[b,s,4] c, float[b,s,4] n) => (y) "
               "{ y = RotaryEmbedding(x, c, n) }",
     9, "*Concat<axis=3>(_, _)"},
    {"rotation of some neighbours",
     OPSET(23) "(float[1,2,16] x, float[5,2] c, float[5,2] n) => (y) "
               "{ p = Constant<value=int64[1,2] {4, 1}>() y = RotaryEmbedding<num_heads=2, interleaved=1, "
               "rotary_embedding_dim=4>(x, c, n, p) }",
     13, "*Gather(c, *Concat<axis=4>(_, _)*Reshape(_, [0,0,16])"},
    {"linear attention",
     OPSET(27) "(float[b,s,16] q, float[b,s,8] k, float[b,s,6] v) => (y, z) "
               "{ y, z = LinearAttention<q_num_heads=4, kv_num_heads=2, update_rule=\"linear\">(q, k, v) }",
     18, "*Expand(*Scan<*"},
    {"gated delta attention",
     OPSET(27) "(float[b,s,16] q, float[b,s,8] k, float[b,s,6] v, float[b,2,4,3] p, float[b,s,8] g, float[b,s,1] r) => "
               "(y, z) "
               "{ y, z = LinearAttention<q_num_heads=4, kv_num_heads=2, scale=0.3>(q, k, v, p, g, r) }",
     11, "*Exp(_)*Scan<*"},
};

int main(void) {
    return RUN_REWRITES(rewrites);
}
