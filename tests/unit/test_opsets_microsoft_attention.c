#include "tests/unit/conversion.h"

#define AT(opset) MICROSOFT_OPSET(opset)
// Weights of a variance of 4 would leave each query a single key.
#define PROJECTED(opset, inputs, outputs, nodes)                                                                       \
    AT(opset)                                                                                                          \
    "(float[b,s,4] x, float[4,12] raw, float[12] c" inputs ") => (" outputs ") <float small = {0.1}> { "               \
    "w = Mul(raw, small) " nodes " }"
#define ATTENTION(attributes) "com.microsoft.Attention<num_heads = 2" attributes ">"
#define MULTI_HEAD(attributes) "com.microsoft.MultiHeadAttention<num_heads = 2" attributes ">"
#define SEPARATE "float[b,s,4] q, float[b,t,4] k, float[b,t,6] v"
#define PLAIN "* Softmax<axis=3>(_) MatMul(_, _) Transpose<perm=[0,2,1,3]>(_) Reshape(_, *)"
#define LINEAR(queries, values, rule)                                                                                  \
    "y, z = com.microsoft.LinearAttention<q_num_heads = " #queries ", kv_num_heads = " #values                         \
    ", update_rule = \"" rule "\">"

static const Lowering rows[] = {
    {"projected attention", PROJECTED(17, "", "y", "y = " ATTENTION("") "(x, w, c)"),
     "Mul(*) MatMul(x, _) Add(_, c) Split<axis=2>(_) Reshape(_, [0,0,2,2])" PLAIN},
    {"at opset 11", PROJECTED(11, ", int32[b] m", "y", "y = " ATTENTION(", unidirectional = 1") "(x, w, c, m)"), PLAIN},
    {"at opset 9", PROJECTED(9, ", int32[b,s] m", "y", "y = " ATTENTION("") "(x, w, c, m)"), PLAIN},
    {"a stated scale", PROJECTED(21, "", "y", "y = " ATTENTION(", scale = 0.25") "(x, w, c)"), "* Mul(_, 0.25)" PLAIN},
    {"wider values", PROJECTED(17, "", "y", "y = " ATTENTION(", qkv_hidden_sizes = [2, 2, 8]") "(x, w, c)"),
     "* Split<axis=2>(_, [2,2,8])" PLAIN},
    {"a flag for each key",
     PROJECTED(17, ", int32[b,s] m", "y", "y = " ATTENTION(", mask_filter_value = -2.0") "(x, w, c, m)"),
     "* Greater(m, 0) Unsqueeze(_, [1,2]) Where(_, 0, -2)" PLAIN},
    {"a flag for each pair, and a causal mask",
     PROJECTED(17, ", int32[b,s,s] m", "y", "y = " ATTENTION(", unidirectional = 1") "(x, w, c, m)"),
     "* Where(_, 0, -10000) * Where(_, -3.40282e+38, _)" PLAIN},
    {"a mask of one column", PROJECTED(17, ", int32[b,1] m", "y", "y = " ATTENTION("") "(x, w, c, m)"),
     "* MatMul(_, _) Softmax<axis=3>(_) *"},
    {"a mask that may have one column", PROJECTED(17, ", int32[b,t] m", "y", "y = " ATTENTION("") "(x, w, c, m)"),
     "* Less(_, 2) Or(_, _) Where(_, 0, -10000)" PLAIN},
    {"ends and starts",
     PROJECTED(17, ", int32[b] e, int32[b] f", "y",
               "g = Add(e, e) m = Concat<axis = 0>(g, f) y = " ATTENTION(", mask_filter_value = -1.0") "(x, w, c, m)"),
     "* Not(_) And(_, _)" PLAIN},
    {"a list that turns out to have starts",
     AT(17) "(float[4,s,4] x, float[4,12] w, float[12] c, int32[n] m) => (y) { y = " ATTENTION(
         ", mask_filter_value = -1.0, scale = 0.01") "(x, w, c, m) }",
     "* Equal(*) * And(_, _)" PLAIN},
    {"ends before two lists of starts",
     AT(17) "(float[2,3,4] x, float[4,12] w, float[12] c) => (y) <int32[8] m = {2, 1, 0, 3, 6, 0, 3, 6}> { y "
            "= " ATTENTION(", scale = 0.01") "(x, w, c, m) }",
     "* Where(*, 0, -10000)" PLAIN},
    {"a stacked cache",
     PROJECTED(17, ", float[2,b,2,3,2] p", "y, z", "y, z = " ATTENTION(", unidirectional = 1") "(x, w, c, \"\", p)"),
     "* Gather<axis=0>(p, 0) Gather<axis=0>(p, 1) * Concat<axis=0>(_, _)" PLAIN},
    {"a bias on the scores", PROJECTED(17, ", float[1,2,s,s] d", "y", "y = " ATTENTION("") "(x, w, c, \"\", \"\", d)"),
     "* Add(_, d)*"},
    {"a first cache", PROJECTED(17, "", "y, z", "y, z = " ATTENTION("") "(x, w, c)"), "* Concat<axis=0>(_, _)" PLAIN},
    {"a mask of rank 4", PROJECTED(17, ", int32[b,1,9,9] m", "y", "y = " ATTENTION("") "(x, w, c, m)"),
     "refused: a mask of rank 4"},
    {"rotation", PROJECTED(17, "", "y", "y = " ATTENTION(", do_rotary = 1") "(x, w, c)"), "refused: do_rotary=1"},
    {"a shared cache",
     PROJECTED(17, ", float[2,b,2,9,2] p, int32 n", "y, z",
               "y, z = " ATTENTION(", past_present_share_buffer = 1") "(x, w, c, \"\", p, \"\", n)"),
     "refused: must share between past and present"},

    {"three inputs", AT(17) "(" SEPARATE ") => (y) { y = " MULTI_HEAD("") "(q, k, v) }",
     "Reshape(q, [0,0,2,2]) * Reshape(v, [0,0,2,3])" PLAIN},
    {"heads of a symbolic size",
     AT(17) "(float[2,3,h] q, float[2,5,h] k, float[2,5,h] v, float[h] d) => (y) { c = Concat<axis = 0>(d, d, d) y "
            "= " MULTI_HEAD("") "(q, k, v, c) }",
     "* Sqrt(_) Div(_, _) *"},
    {"a joined bias and lengths",
     AT(17) "(" SEPARATE
            ", float[14] c, int32[b] m) => (y) { y = " MULTI_HEAD(", mask_filter_value = -3.0") "(q, k, v, c, m) }",
     "Slice(c, [0], [4]) Add(q, _) * Slice(c, [4], [8]) * Where(_, 0, -3)" PLAIN},
    {"keys that come as heads have their bias",
     AT(17) "(float[b,s,4] q, float[b,2,t,2] k, float[b,2,t,2] v, float[12] c) => (y) { y = " MULTI_HEAD(
         "") "(q, k, v, c) }",
     "* Transpose<perm=[0,1,3,2]>(k) * MatMul(_, v) *"},
    {"a causal mask over more keys than queries",
     AT(17) "(float[b,3,4] q, float[b,t,4] k, float[b,t,4] v, float[b,2,2,2] p, float[b,2,2,2] r) => (y, pk, pv) { y, "
            "pk, pv = " MULTI_HEAD(", unidirectional = 1") "(q, k, v, \"\", \"\", \"\", p, r) }",
     "* Concat<axis=2>(p, _) Concat<axis=2>(r, _) * Where(_, -3.40282e+38, 0)" PLAIN},
    {"one query needs no causal mask",
     AT(17) "(float[b,1,4] q, float[b,t,4] k, float[b,t,4] v) => (y) { y = " MULTI_HEAD(
         ", unidirectional = 1") "(q, k, v) }",
     "* MatMul(_, _) Softmax<axis=3>(_) *"},
    {"its scores",
     AT(17) "(" SEPARATE ", int32[b,t] m, float[b,1,s,t] d) => (y, pk, pv, float[b,2,s,t] z) { y, pk, pv, z "
            "= " MULTI_HEAD(", mask_filter_value = -9.0") "(q, k, v, \"\", m, d) }",
     "* Add(d, _)" PLAIN},
    {"attention in float16",
     AT(17) "(float16[b,s,4] q, float16[b,t,4] k, float16[b,t,4] v) => (y) { y = " MULTI_HEAD("") "(q, k, v) }",
     "Cast<to=1>(q) * Cast<to=10>(_)"},
    {"all three stacked",
     AT(17) "(float[b,s,2,3,4] q, float[24] c) => (y) { y = " MULTI_HEAD("") "(q, \"\", \"\", c) }",
     "Gather<axis=3>(q, 0) * Gather<axis=3>(q, 1) * Gather<axis=3>(q, 2)" PLAIN},
    {"keys and values stacked", AT(17) "(float[b,s,8] q, float[b,t,2,2,4] k) => (y) { y = " MULTI_HEAD("") "(q, k) }",
     "* Gather<axis=3>(k, 0) * Gather<axis=3>(k, 1)" PLAIN},
    {"a cache that is not given back",
     AT(17) "(float[b,s,4] q, float[b,2,2,2] p) => (y) { y = " MULTI_HEAD("") "(q, q, q, \"\", \"\", \"\", p, p) }",
     "refused: only if it also gives both present ones"},

    {"linear attention",
     AT(21) "(float[b,3,8] q, float[b,3,4] k, float[b,3,6] v) => (y, z) { " LINEAR(4, 2, "linear") "(q, k, v) }",
     "* Scan<*"},
    {"more heads of values",
     AT(21) "(float[b,3,4] q, float[b,3,2] k, float[b,3,12] v, float[b,4,2,3] p, float[b,3,4] g, float[b,3,4] r) => "
            "(y, z) { " LINEAR(2, 4, "gated_delta") "(q, k, v, p, g, r) }",
     "Reshape(q, [0,0,2,2]) Gather<axis=2>(_, [0,0,1,1]) * Gather<axis=2>(_, [0,0,0,0]) * Scan<*"},
    {"key heads that cannot be counted",
     AT(21) "(float[b,3,h] q, float[b,3,n] k, float[b,3,6] v) => (y, z) { " LINEAR(2, 2, "linear") "(q, k, v) }",
     "refused: the count of its key heads"},
};

int main(void) {
    return RUN_LOWERINGS(rows);
}
