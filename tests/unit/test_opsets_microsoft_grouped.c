#include "tests/unit/conversion.h"

#define AT(opset) MICROSOFT_OPSET(opset)
// Four heads of 16 share two. `last` lists each sample's last key, and `total` counts the keys of the longest.
#define STEP(opset, type, batch, fresh, cached, last, total, inputs, outputs, node)                                    \
    AT(opset)                                                                                                          \
    "(" type "[" #batch "," #fresh ",64] q, " type "[" #batch "," #fresh ",32] k, " type "[" #batch "," #fresh         \
    ",32] v, " type "[" #batch ",2," #cached ",16] pk, " type "[" #batch ",2," #cached ",16] pv" inputs                \
    ") => (y, nk, nv" outputs ") <int32[" #batch "] last = {" last "}, int32 total = {" #total "}> { " node " }"
#define GROUPED(attributes)                                                                                            \
    "com.microsoft.GroupQueryAttention<num_heads = 4, kv_num_heads = 2, scale = 0.05" attributes ">"
#define CALL(attributes, inputs) "y, nk, nv = " GROUPED(attributes) "(q, k, v, pk, pv, last, total" inputs ")"
#define PROMPT(inputs, node) STEP(21, "float", 2, 5, 0, "4, 4", 5, inputs, "", node)
#define DECODING(inputs, node) STEP(21, "float", 3, 1, 4, "4, 0, 2", 5, inputs, "", node)
#define LATER_PROMPT(inputs, outputs, node) STEP(21, "float", 1, 3, 9, "6", 7, inputs, outputs, node)
#define ANGLES ", float[9,8] cos, float[9,8] sin"
#define NO_ANGLES ", \"\", \"\", \"\""
#define PLAIN "* Softmax<axis=3>(_) *"
#define ROTARY(attributes) "y = com.microsoft.RotaryEmbedding" attributes "(x, p, cos, sin) }"

static const Lowering rows[] = {
    {"a prompt", PROMPT("", CALL("", "")), "* Reshape(_, [0,2,10,0]) MatMul(_, _) Reshape(_, [0,4,5,0])" PLAIN},
    {"samples of unequal length", DECODING("", CALL("", "")), "* Flatten<axis=3>(_) Gather<axis=0>(_, *" PLAIN},
    {"a cache with room to spare", LATER_PROMPT("", "", CALL("", "")), "* Gather<axis=2>(_, *" PLAIN},
    {"a first prompt ignores the cache", STEP(21, "float", 2, 3, 6, "2, 2", 3, "", "", CALL("", "")), PLAIN},
    {"lengths that come with the inputs",
     AT(21) "(float[b,1,64] q, float[b,1,32] k, float[b,2,t,16] pk, int32[b] last) => (y, nk, nv) <int64 two = {2}, "
            "int64 one = {1}> { s = Shape(pk) t = Gather(s, two) n = Add(t, one) total = Cast<to = 6>(n) y, nk, nv "
            "= " GROUPED("") "(q, k, k, pk, pk, last, total) }",
     "* Max(_, _) Range(0, _, 1)" PLAIN},
    {"grouped heads at opset 11",
     STEP(11, "float", 3, 1, 4, "4, 0, 2", 5, ANGLES, "", CALL(", do_rotary = 1", ", cos, sin")), PLAIN},
    {"no cache",
     AT(21) "(float[2,3,64] q, float[2,3,32] k, float[2,3,32] v) => (y, nk, nv) <int32[2] last = {2, 2}, int32 total = "
            "{3}> { y, nk, nv = " GROUPED("") "(q, k, v, \"\", \"\", last, total) }",
     PLAIN},
    {"packed, with a head of keys for each",
     AT(21) "(float[1,2,96] q, float[1,2,3,16] pk, float[1,2,3,16] pv) => (y, nk, nv) <int32[1] last = {4}, int32 "
            "total = {5}> { y, nk, nv = com.microsoft.GroupQueryAttention<num_heads = 2, kv_num_heads = 2>(q, \"\", "
            "\"\", pk, pv, last, total) }",
     "Reshape(q, [0,0,6,16]) Transpose<perm=[0,2,1,3]>(_) Split<axis=1>(_, [2,2,2])" PLAIN},
    {"keys that may be none",
     AT(21) "(float[1,4,64] q, float[1,n,32] k, float[1,2,3,16] pk" ANGLES ") => (y, nk, nv) <int32[1] last = {6}, "
            "int32 total = {7}> { y, nk, nv = " GROUPED(", do_rotary = 1") "(q, k, k, pk, pk, last, total, cos, sin) }",
     "* Equal(_, 0) Where(*" PLAIN},
    {"rotated heads", DECODING(ANGLES, CALL(", do_rotary = 1", ", cos, sin")), "* Gather<axis=0>(cos, *" PLAIN},
    {"the standard rotation", STEP(23, "float", 1, 3, 4, "6", 7, ANGLES, "", CALL(", do_rotary = 1", ", cos, sin")),
     "* RotaryEmbedding<*" PLAIN},
    {"half of a head, interleaved",
     AT(21) "(float[1,3,256] q, float[1,2,2,32] pk" ANGLES ") => (y, nk, nv) <int32[1] last = {4}, int32 total = {5}> "
            "{ y, nk, nv = " GROUPED(
                ", do_rotary = 1, rotary_interleaved = 1") "(q, \"\", \"\", pk, pk, last, total, cos, sin) }",
     "* Slice(_, [0], [16], [3])" PLAIN},
    {"angles of an unknown width", PROMPT(", float[9,n] cos", CALL(", do_rotary = 1", ", cos, cos")),
     "* Slice(_, _, [9.22337e+18], [3]) Concat<axis=3>(_, _)" PLAIN},
    {"positions of a prompt", PROMPT(ANGLES ", int64[2,5] p", CALL(", do_rotary = 1", ", cos, sin, p")),
     "* Where(*, _, p)" PLAIN},
    {"positions of later tokens", LATER_PROMPT(ANGLES ", int64[1,3] p", "", CALL(", do_rotary = 1", ", cos, sin, p")),
     "* Where(*, _, p)" PLAIN},
    {"more positions than tokens", DECODING(ANGLES ", int64[3,4] p", CALL(", do_rotary = 1", ", cos, sin, p")), PLAIN},
    {"a local window", PROMPT("", CALL(", local_window_size = 2", "")), PLAIN},
    {"a local window in decoding", DECODING("", CALL(", local_window_size = 3", "")), PLAIN},
    {"a window of nothing", PROMPT("", CALL(", local_window_size = 0", "")), "refused: local_window_size=0"},
    {"capped scores and a bias", LATER_PROMPT(", float[1,4,3,7] d", "", CALL(", softcap = 0.5", NO_ANGLES ", d")),
     "* Div(_, 0.5) Tanh(_) Mul(_, 0.5) Add(_, d)" PLAIN},
    {"a smooth softmax", DECODING("", CALL(", smooth_softmax = 1", "")),
     "* Expand(0, [3,4,1,1]) Concat<axis=3>(_, _)*"},
    {"sinks", PROMPT(", float[4] h", CALL("", NO_ANGLES ", \"\", h")),
     "* Softmax<axis=3>(_) Slice(_, [0], [-1], [3]) *"},
    {"scores before the softmax",
     LATER_PROMPT("", ", float[1,4,3,7] z",
                  "y, nk, nv, z = " GROUPED(", qk_output = 1, local_window_size = 2") "(q, k, v, pk, pv, last, total)"),
     "* Softmax<axis=3>(_) Where(*, 0, _) *"},
    {"scores after the softmax",
     LATER_PROMPT("", ", float[1,4,3,7] z",
                  "y, nk, nv, z = " GROUPED(", qk_output = 2") "(q, k, v, pk, pv, last, total)"),
     PLAIN},
    {"grouped heads in float16",
     STEP(21, "float16", 3, 1, 4, "4, 0, 2", 5, ", float16[9,8] cos", "", CALL(", do_rotary = 1", ", cos, cos")),
     "Cast<to=1>(q) * Cast<to=10>(_)"},
    {"grouped heads in bfloat16", STEP(21, "bfloat16", 1, 1, 4, "4", 5, "", "", CALL("", "")),
     "Cast<to=1>(q) * Cast<to=16>(_)"},
    {"normalized queries and keys",
     STEP(23, "float", 1, 1, 4, "4", 5, ", float[16] g, float[16] h" ANGLES, "",
          CALL(", qk_norm_epsilon = 0.5, do_rotary = 1", ", cos, sin, \"\", \"\", \"\", \"\", \"\", g, h")),
     "* RMSNormalization<epsilon=0.5>(_, g) RMSNormalization<epsilon=0.5>(_, h)" PLAIN},
    // Of 8 tokens, a cache of 4 with a window of 3 holds the last 4. The ninth pushes two of them out.
    {"a sliding cache",
     STEP(21, "float", 1, 1, 4, "8", 9, "", "", CALL(", sliding_window_cache = 1, local_window_size = 3", "")),
     "* Gather<axis=2>(_, [0,1,2,3,4]) * Gather<axis=2>(_, [2,3,4,5])" PLAIN},
    {"a sliding cache without a window", DECODING("", CALL(", sliding_window_cache = 1", "")),
     "refused: a sliding cache needs"},
    {"a quantized cache",
     DECODING(", float[1] f", CALL(", k_quant_type = \"PER_TENSOR\"", NO_ANGLES ", \"\", \"\", f")),
     "refused: its cache is quantized"},

    {"a rotation of tokens",
     AT(17) "(float[b,s,8] x, int64[b,s] p, float[9,2] cos, float[9,2] sin) => (y) { " ROTARY(""),
     "Gather<axis=0>(cos, p) Gather<axis=0>(sin, p) Reshape(x, [0,0,2,4]) *"},
    {"a rotation at opset 23",
     AT(23) "(float[b,s,8] x, int64[b,s] p, float[9,2] cos, float[9,2] sin) => (y) { " ROTARY("<interleaved = 1>"),
     "* RotaryEmbedding<interleaved=1, rotary_embedding_dim=0, num_heads=2>(x, _, _)"},
    {"a rotation of heads from one position",
     AT(17) "(float[b,3,s,4] x, int64[1] p, float[12,2] cos, float[12,2] sin) => (y) { " ROTARY(""),
     "* Add(p, _) * Expand(*"},
    {"a rotation of part of each head",
     AT(17) "(float16[b,s,16] x, int64[b,s] p, float16[9,2] cos, float16[9,2] sin) => (y) { " ROTARY(
         "<num_heads = 2, rotary_embedding_dim = 4>"),
     "Cast<to=1>(x) * Cast<to=10>(_)"},
    {"angles that tell the size of a head",
     AT(17) "(float[2,3,240] x, int64[2,3] p, float[9,n] cos, float[9,n] sin) => (y) { " ROTARY(""),
     "* Div([240], _) *"},
    {"angles that may be wider than what is rotated",
     AT(17) "(float[2,3,16] x, int64[2,3] p, float[9,n] cos, float[9,n] sin) => (y) { " ROTARY(
         "<num_heads = 1, rotary_embedding_dim = 4>"),
     "Reshape(cos, [-1,2]) *"},
    {"angles that are wider",
     AT(17) "(float[2,3,8] x, int64[2,3] p, float[9,4] cos, float[9,4] sin) => (y) { " ROTARY(
         "<num_heads = 1, rotary_embedding_dim = 4>"),
     "refused: wider than what is rotated"},
    {"an input of a later release", DECODING("", CALL("", NO_ANGLES NO_ANGLES NO_ANGLES ", k")),
     "refused: its input 'k'"},
    {"an attribute of a later release", DECODING("", CALL(", novelty = 1", "")), "refused: 'novelty'"},
};

int main(void) {
    return RUN_LOWERINGS(rows);
}
