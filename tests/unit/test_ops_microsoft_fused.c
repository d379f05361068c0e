#include "tests/unit/support.h"

#define MICROSOFT IMPORTS("\"\": 18, \"com.microsoft\": 1")

static const Case cases[] = {
    {"a fused sum",
     MICROSOFT "(float[1,3,8] x, float[4,3,3] w, float[1,4,6] z) => (y) { y = "
               "com.microsoft.FusedConv<activation=\"Relu\">(x, w, \"\", z) }",
     "float[1,4,6]"},
    {"a summand of another shape",
     MICROSOFT "(float[1,3,8] x, float[4,3,3] w, float[1,4,8] z) => (y) { y = com.microsoft.FusedConv(x, w, \"\", z) }",
     "shape/mismatch"},
    {"Clip needs bounds",
     MICROSOFT "(float[1,3,8] x, float[4,3,3] w) => (y) { y = com.microsoft.FusedConv<activation=\"Clip\">(x, w) }",
     "attribute/value"},
    {"channels last in the weights too",
     MICROSOFT "(float[1,8,8,3] x, float[4,2,2,3] w) => (y) { y = com.microsoft.NhwcConv(x, w) }", "float[1,7,7,4]"},
    {"channels last in the data alone",
     MICROSOFT "(uint8[1,8,8,3] x, uint8[4,3,2,2] w, float s, uint8 z) => (y) { y = "
               "com.microsoft.QLinearConv<channels_last=1>(x, s, z, w, s, z, s, z) }",
     "uint8[1,7,7,4]"},
    {"a pool with channels last",
     MICROSOFT "(uint8[1,8,8,3] x) => (y) { y = com.microsoft.NhwcMaxPool<kernel_shape=[2,2], strides=[2,2]>(x) }",
     "uint8[1,4,4,3]"},
    {"a quantized pool",
     MICROSOFT "(uint8[1,3,8] x, float s, uint8 z) => (y) { y = com.microsoft.QLinearAveragePool<kernel_shape=[2]>(x, "
               "s, z, s, z) }",
     "uint8[1,3,7]"},
    {"a quantized global pool",
     MICROSOFT "(uint8[1,8,8,3] x, float s, uint8 z) => (y) { y = "
               "com.microsoft.QLinearGlobalAveragePool<channels_last=1>(x, s, z, s, z) }",
     "uint8[1,1,1,3]"},
    {"a shared skip",
     MICROSOFT
     "(float[n,t,4] x, float[1,t,4] k, float[4] g) => (y) { y = com.microsoft.SkipLayerNormalization(x, k, g) }",
     "float[n,t,4]"},
    {"gamma has the hidden size",
     MICROSOFT "(float[n,t,4] x, float[5] g) => (y) { y = com.microsoft.SkipSimplifiedLayerNormalization(x, x, g) }",
     "shape/mismatch"},
    {"embedded tokens",
     MICROSOFT "(int32[n,t] i, float[9,4] w, float[16,4] p, float[4] g) => (y, m) { y, m = "
               "com.microsoft.EmbedLayerNormalization(i, \"\", w, p, \"\", g, g) }",
     "float[n,t,4], int32[n] if t <= 16"},
    {"too many tokens",
     MICROSOFT "(int32[1,17] i, float[9,4] w, float[16,4] p, float[4] g) => (y) { y = "
               "com.microsoft.EmbedLayerNormalization(i, \"\", w, p, \"\", g, g) }",
     "shape/index"},
    {"segments need a table",
     MICROSOFT "(int32[1,7] i, float[9,4] w, float[4] g) => (y) { y = com.microsoft.EmbedLayerNormalization(i, i, w, "
               "w, \"\", g, g) }",
     "operator/inputs"},
    {"groups with channels last",
     MICROSOFT "(float[n,5,5,4] x, float[4] g) => (y) { y = com.microsoft.GroupNorm<groups=2, activation=0>(x, g, g) }",
     "float[n,5,5,4]"},
    {"a skip for each channel",
     MICROSOFT "(float[n,5,5,4] x, float[4] g, float[n,4] k) => (y, s) { y, s = com.microsoft.SkipGroupNorm<groups=2, "
               "activation=1>(x, g, g, k) }",
     "float[n,5,5,4], float[n,5,5,4]"},
    {"a bias on the last axis", MICROSOFT "(float[n,4] x, float[3] b) => (y) { y = com.microsoft.BiasGelu(x, b) }",
     "shape/mismatch"},
    {"half of the hidden size",
     MICROSOFT "(float[n,t,8] x, float[8] b) => (y) { y = com.microsoft.BiasSplitGelu(x, b) }", "float[n,t,4]"},
    {"a residual of another shape",
     MICROSOFT "(float[1,2,8] x, float[8] b, float[1,3,8] k) => (y) { y = com.microsoft.BiasAdd(x, b, k) }",
     "shape/mismatch"},
    {"a softmax's axis",
     MICROSOFT "(float[2,3] x) => (y) { y = com.microsoft.BiasSoftmax<axis=2, is_inner_broadcast=0>(x, x) }",
     "shape/axis"},
};

int main(void) {
    return RUN_CASES(cases);
}
