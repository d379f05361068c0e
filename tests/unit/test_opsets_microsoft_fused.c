#include "tests/unit/conversion.h"

#define AT(opset) MICROSOFT_OPSET(opset)
#define CONV(attributes, inputs)                                                                                       \
    AT(17)                                                                                                             \
    "(float[n,2,5,5] x, float[3,2,3,3] w, float[3] c, float[n,3,3,3] z) => (y) { y = "                                 \
    "com.microsoft.FusedConv<" attributes ">(x, w" inputs ") }"
#define TABLES "int32[b,s] ids, float[2,4] words, float[9,4] places, float[4] g, float[4] h"

static const Lowering rows[] = {
    {"Gelu", AT(20) "(float[n,3] x) => (y) { y = com.microsoft.Gelu(x) }", "Gelu(x)"},
    {"BiasGelu", AT(12) "(float[n,3] x, float[3] c) => (y) { y = com.microsoft.BiasGelu(x, c) }",
     "Add(x, c) * Erf(_) *"},
    {"FastGelu", AT(20) "(float16[n,3] x, float16[3] c) => (y) { y = com.microsoft.FastGelu(x, c) }",
     "Add(x, c) *Gelu<approximate=\"tanh\">(_)*"},
    {"FastGelu without a bias", AT(13) "(float[n,3] x) => (y) { y = com.microsoft.FastGelu(x) }", "* Tanh(_) *"},
    {"QuickGelu", AT(17) "(float[n,3] x) => (y) { y = com.microsoft.QuickGelu(x) }",
     "Mul(x, 1.702) Sigmoid(_) Mul(x, _)"},
    {"QuickGelu as SiLU", AT(17) "(float[n,3] x) => (y) { y = com.microsoft.QuickGelu<alpha = 1.0>(x) }",
     "Sigmoid(x) Mul(x, _)"},
    {"BiasSplitGelu", AT(20) "(float[n,2,8] x, float[8] c) => (y) { y = com.microsoft.BiasSplitGelu(x, c) }",
     "Add(x, c) Split<axis=2, num_outputs=2>(_) Gelu(_) Mul(_, _)"},
    {"BiasAdd", AT(17) "(float[n,2,6] x, float[6] c, float[n,2,6] r) => (y) { y = com.microsoft.BiasAdd(x, c, r) }",
     "Add(x, c) Add(_, r)"},
    {"a bias for inner rows",
     AT(17) "(float[2,3,4] x, float[2,1,4] c) => (y) { y = com.microsoft.BiasSoftmax<axis = 2, is_inner_broadcast = "
            "1>(x, c) }",
     "* Reshape(_, [2,-1,4]) Unsqueeze(_, [1]) Add(_, _) Softmax<axis=2>(_) Reshape(_, [2,3,4])"},
    {"a bias for outer rows",
     AT(17) "(float[2,3,4] x, float[3,4] c) => (y) { y = com.microsoft.BiasSoftmax<axis = 2, is_inner_broadcast = "
            "0>(x, c) }",
     "* Reshape(_, [-1,3,4]) Add(_, _) Softmax<axis=2>(_) Reshape(_, [2,3,4])"},

    {"a simplified normalization",
     AT(23) "(float[n,3,4] x, float[3,4] g) => (y) { y = SimplifiedLayerNormalization<axis = 1, epsilon = 0.5>(x, g) }",
     "RMSNormalization<axis=1, epsilon=0.5>(x, g)"},
    {"its inverse deviation",
     AT(17) "(float[2,3,4] x, float[4] g) => (y, z) { y, z = SimplifiedLayerNormalization(x, g) }",
     "* Reciprocal(_) Pow(x, 2) *"},
    {"factors of another type", AT(23) "(float16[n,4] x, float[4] g) => (y) { y = SimplifiedLayerNormalization(x, g) }",
     "Cast<to=1>(x) RMSNormalization<*>(_, g)"},
    {"doubles", AT(17) "(double[n,4] x, double[4] g) => (y) { y = SimplifiedLayerNormalization(x, g) }", "Pow(x, 2) *"},
    {"LayerNormalization before opset 17",
     AT(12) "(float[2,3,4] x, float[3,4] g, float[3,4] h) => (y, m, z) { y, m, z = LayerNormalization<axis = 1>(x, g, "
            "h) }",
     "ReduceMean<*axes=[1,2]*>(x) *"},
    {"ThresholdedRelu before opset 10", AT(9) "(float[n] x) => (y) { y = ThresholdedRelu<alpha = 0.5>(x) }",
     "Greater(x, 0.5) Where(_, x, 0)"},
    {"a skip and a bias",
     AT(17) "(float[b,s,4] x, float[1,s,4] r, float[4] g, float[4] h, float[4] c) => (y, z) { y, \"\", \"\", z = "
            "com.microsoft.SkipLayerNormalization<epsilon = 0.5>(x, r, g, h, c) }",
     "Add(x, r) Add(_, c) LayerNormalization<axis=-1, epsilon=0.5>(_, g, h)"},
    {"statistics that nothing reads",
     AT(17) "(float[b,s,4] x, float[s,4] r, float[4] g) => (y) { y, m, d = com.microsoft.SkipLayerNormalization(x, r, "
            "g) }",
     "Add(x, r) LayerNormalization<*>(_, g)"},
    {"a simplified skip in float16",
     AT(23) "(float16[b,s,4] x, float16[b,s,4] r, float16[4] g, float16[4] c) => (y, z) { y, \"\", \"\", z = "
            "com.microsoft.SkipSimplifiedLayerNormalization(x, r, g, c) }",
     "Cast<to=1>(x) * RMSNormalization<*>(_, _) Cast<to=10>(_)"},
    {"embeddings",
     AT(17) "(" TABLES ") => (y, n) { y, n = com.microsoft.EmbedLayerNormalization(ids, \"\", words, places, \"\", g, "
            "h) }",
     "* Slice(places, [0], _, [0]) Gather<axis=0>(words, ids) Add(_, _) * LayerNormalization<*>(_, g, h)"},
    {"segments, positions and a mask",
     AT(12) "(" TABLES ", int32[b,s] parts, float[2,4] segments, int32[b,s] m, int32[1,s] p) => (y, n, z) { twos = "
            "Add(m, parts) y, n, z = com.microsoft.EmbedLayerNormalization(ids, parts, words, places, segments, g, h, "
            "twos, p) }",
     "* Gather<axis=0>(places, p) * Gather<axis=0>(segments, parts) Add(_, _) Equal(_, 1) *"},
    {"groups of channels",
     AT(21) "(float[n,3,3,4] x, float[4] g, float[4] h) => (y) { y = com.microsoft.GroupNorm<groups = 2, activation = "
            "1>(x, g, h) }",
     "Transpose<perm=[0,3,1,2]>(x) GroupNormalization<num_groups=2, *>(_, g, h) Sigmoid(_) Mul(_, _) "
     "Transpose<perm=[0,2,3,1]>(_)"},
    {"groups after a skip",
     AT(21) "(float[n,3,3,4] x, float[4] g, float[4] h, float[n,4] r, float[4] c) => (y, z) { y, z = "
            "com.microsoft.SkipGroupNorm<groups = 2, activation = 0>(x, g, h, r, c) }",
     "Unsqueeze(r, [1,2]) Add(x, _) Add(_, c) Transpose<*>(_) GroupNormalization<*>(_, g, h) Transpose<*>(_)"},
    {"groups with channels first",
     AT(21) "(float[n,4,3,3] x, float[4] g, float[4] h, float[n,4] r, float[4] c) => (y) { y = "
            "com.microsoft.SkipGroupNorm<groups = 2, activation = 0, channels_last = 0>(x, g, h, r, c) }",
     "Unsqueeze(r, [2,3]) Add(x, _) Unsqueeze(c, [1,2]) Add(_, _) GroupNormalization<*>(_, g, h)"},

    {"a sum before the activation", CONV("activation = \"Relu\"", ", c, z"), "Conv(x, w, c) Add(_, z) Relu(_)"},
    {"no activation", CONV("strides = [2, 1]", ""), "Conv<strides=[2,1]>(x, w)"},
    {"a clipped convolution", CONV("activation = \"Clip\", activation_params = [-1.0, 6.0]", ", c"),
     "Conv(x, w, c) Clip(_, -1, 6)"},
    {"a leaky convolution", CONV("activation = \"LeakyRelu\", activation_params = [0.25]", ""),
     "Conv(x, w) LeakyRelu<alpha=0.25>(_)"},
    {"a hard sigmoid", CONV("activation = \"HardSigmoid\", activation_params = [0.25, 0.75]", ""),
     "Conv(x, w) HardSigmoid<alpha=0.25, beta=0.75>(_)"},
    {"channels last", AT(17) "(float[n,5,5,2] x, float[3,4,4,2] w) => (y) { y = com.microsoft.NhwcConv(x, w) }",
     "Transpose<perm=[0,3,1,2]>(w) Transpose<perm=[0,3,1,2]>(x) Conv(_, _) Transpose<perm=[0,2,3,1]>(_)"},
    {"channels last, but not in the weights",
     AT(17) "(float16[n,5,5,2] x, float16[3,2,4,4] w) => (y) { y = com.microsoft.NhwcFusedConv<activation = "
            "\"Relu\">(x, w) }",
     "Transpose<perm=[0,3,1,2]>(x) Conv(_, w) Transpose<perm=[0,2,3,1]>(_) Relu(_)"},
    {"a pool with channels last",
     AT(17) "(uint8[2,5,5,3] x) => (y) { y = com.microsoft.NhwcMaxPool<kernel_shape = [2, 3]>(x) }",
     "Transpose<perm=[0,3,1,2]>(x) MaxPool<kernel_shape=[2,3]>(_) Transpose<perm=[0,2,3,1]>(_)"},
    {"a causal convolution",
     AT(21) "(float[2,3,5] x, float[3,1,4] w, float[3] c, float[2,3,3] p) => (y, z) { y, z = "
            "com.microsoft.CausalConvWithState<activation = \"silu\">(x, w, c, p) }",
     "Concat<axis=2>(p, x) * Conv<group=3>(_, w, c) Sigmoid(_) Mul(_, _)"},
    {"a causal convolution of images",
     AT(21) "(float[2,3,5,5] x, float[3,1,2,2] w) => (y, z) { y, z = com.microsoft.CausalConvWithState<ndim = 2>(x, w) "
            "}",
     "refused: only with ndim=1"},
    {"GridSample",
     AT(20) "(float[2,1,4,4] x, float[2,3,3,2] g) => (y) { y = com.microsoft.GridSample<padding_mode = \"border\">(x, "
            "g) }",
     "GridSample<mode=\"linear\", padding_mode=\"border\", align_corners=0>(x, g)"},
    {"a bicubic GridSample",
     AT(16) "(float[2,1,4,4] x, float[2,3,3,2] g) => (y) { y = com.microsoft.GridSample<mode = \"bicubic\">(x, g) }",
     "GridSample<*mode=\"bicubic\"*>(x, g)"},
};

int main(void) {
    return RUN_LOWERINGS(rows);
}
