#include "tests/unit/conversion.h"

#define AT_21 MICROSOFT_OPSET(21)
#define LAYERS "(float[n,4] x, float[n,3] r, float[3,6,4] u, float[3,6] a, float[3,4,6] d, float[3,4] b) => (y)"
#define GATED "(float[2,3,4] x, float[6,3] r, float[3,12,4] u, float[3,4,6] d) => (y)"
#define MOE(attributes, inputs) " { y = com.microsoft.MoE<k=2, " attributes ">(x, r, " inputs ") }"
#define SWIGLU "activation_type=\"swiglu\", swiglu_fusion=1"
#define QMOE(attributes, inputs) " { y = com.microsoft.QMoE<k=2, " attributes ">(x, r, " inputs ") }"
// Three experts, with 32 numbers before, between and after their layers.
#define NIBBLES "(float[n,32] x, float[n,3] r, uint8[3,64,16] u, uint8[3,32,16] d, "
#define BY_ROWS "float[3,64] s, float[3,32] t"
#define BY_BLOCKS "float[3,64,2] s, float[3,32,2] t"

static const Lowering rows[] = {
    {"experts with biases", AT_21 LAYERS MOE("activation_type=\"relu\"", "u, a, d, b"),
     "*Relu(_) *Softmax(r) *TopK(*ReduceSum*"},
    {"shares that add up to 1",
     MICROSOFT_OPSET(13) LAYERS MOE("activation_type=\"gelu\", normalize_routing_weights=1", "u, a, d"),
     "*Tanh(_) *TopK(*Softmax(_) *"},
    {"experts with silu", AT_21 LAYERS MOE("activation_type=\"silu\"", "u, , d, b"), "*Sigmoid(_) *"},
    {"weights that are declared the other way round",
     AT_21 "(float[n,4] x, float[n,3] r, float[3,4,6] u, float[3,6,4] d) => (y)" MOE("activation_type=\"identity\"",
                                                                                     "u, , d"),
     "*Reshape(u, [3,6,4]) *"},
    {"gated experts", AT_21 GATED MOE(SWIGLU, "u, , d"), "*Slice(*Sigmoid(_) *"},
    {"gates with a limit",
     AT_21 GATED MOE(SWIGLU ", swiglu_limit=3.0, activation_alpha=1.7, activation_beta=1.0", "u, , d"),
     "*Min(_, 3) Clip(_, -3, 3) *"},
    {"a tie between experts",
     AT_21 "(float[2,4] x, float[3,6,4] u, float[3,4,6] d) => (y) <float[2,3] r = {1, 1, 1, 0, 2, 0}>" MOE(
         "activation_type=\"relu\"", "u, , d"),
     "*TopK(*"},
    {"experts in float16",
     AT_21 "(float16[n,16] x, float16[n,3] r, uint8[3,32,8] u, uint8[3,16,8] d, float16[3,32] s, float16[3,16] t) => "
           "(y)" QMOE(SWIGLU ", swiglu_limit=7.0", "u, s, , d, t"),
     "*Cast<to=1>(r) *"},
    {"a third layer", AT_21 LAYERS MOE("activation_type=\"silu\"", "u, , d, , u"), "refused: fc3"},
    {"the sparse mixer", AT_21 LAYERS MOE("use_sparse_mixer=1", "u, , d"), "refused: use_sparse_mixer"},
    {"gates in halves", AT_21 GATED MOE("activation_type=\"swiglu\", swiglu_fusion=2", "u, , d"),
     "refused: swiglu_fusion=1"},

    {"quantized experts", AT_21 NIBBLES BY_ROWS ", float[3,64] a) => (y)" QMOE(SWIGLU, "u, s, a, d, t"),
     "*DequantizeLinear<axis=0>(*"},
    {"experts in blocks", AT_21 NIBBLES BY_BLOCKS ") => (y)" QMOE(SWIGLU ", block_size=16", "u, s, , d, t"),
     "*DequantizeLinear<axis=1, block_size=16>(*"},
    {"experts with zero points for rows",
     AT_21 NIBBLES BY_ROWS ", uint8[3,32] p, uint8[3,16] q) => (y)" QMOE(SWIGLU, "u, s, , d, t, , , , , p, q"),
     "*DequantizeLinear<axis=0>(_, _, _) *"},
    {"experts with zero points for blocks",
     AT_21 NIBBLES BY_BLOCKS
     ", uint8[3,64,1] p, uint8[3,32,1] q) => (y)" QMOE(SWIGLU ", block_size=16", "u, s, , d, t, , , , , p, q"),
     "*DequantizeLinear<axis=1, block_size=16>(_, _, _) *"},
    {"experts of 8 bits",
     AT_21
     "(float[n,16] x, float[n,3] r, uint8[3,32,16] u, uint8[3,16,16] d, float[3,32] s, float[3,16] t) => (y)" QMOE(
         SWIGLU ", expert_weight_bits=8, normalize_routing_weights=1", "u, s, , d, t"),
     "*DequantizeLinear<axis=0>(*"},
    {"quantized experts without gates",
     AT_21 "(float[n,32] x, float[n,3] r, uint8[3,32,16] u, float[3,32] s) => (y)" QMOE("activation_type=\"silu\"",
                                                                                        "u, s, , u, s"),
     "*Sigmoid(_) *"},
    {"blocks of no stated size", AT_21 NIBBLES BY_BLOCKS ") => (y)" QMOE(SWIGLU, "u, s, , d, t"),
     "refused: no block_size"},
    {"shares from another input",
     AT_21 NIBBLES BY_ROWS ", float[n,3] w) => (y)" QMOE(SWIGLU, "u, s, , d, t, , , , , , , , w"),
     "refused: router_weights"},
};

int main(void) {
    return RUN_LOWERINGS(rows);
}
