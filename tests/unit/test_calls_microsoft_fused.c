#include "tests/unit/calls.h"

#define MICROSOFT IMPORTS("\"\": 18, \"com.microsoft\": 1")

static const CallCase cases[] = {
    {"fused convolution",
     MICROSOFT "(float[n,2,5,5] x, float[3,2,2,2] w, float[3] b, float[n,3,4,4] z) => (y) { y = "
               "com.microsoft.FusedConv<activation=\"HardSigmoid\", activation_params=[0.2,0.4]>(x, w, b, z) }",
     "torch.clamp((F.conv2d(x0, x1, x2) + x3) *"},
    {"leaky convolution",
     MICROSOFT "(float[n,2,5,5] x, float[3,2,2,2] w) => (y) { y = com.microsoft.FusedConv<activation=\"LeakyRelu\", "
               "activation_params=[0.2]>(x, w) }",
     "F.leaky_relu(F.conv2d(x0, x1), 0.2)"},
    {"channels last", MICROSOFT "(float[n,5,5,2] x, float[3,4,4,2] w) => (y) { y = com.microsoft.NhwcConv(x, w) }",
     "F.conv2d(x0.movedim(-1, 1), x1.movedim(-1, 1)).movedim(1, -1)"},
    {"max with channels last",
     MICROSOFT "(uint8[n,h,w,2] x) => (y) { y = com.microsoft.NhwcMaxPool<kernel_shape=[3,3], strides=[2,2], "
               "auto_pad=\"SAME_UPPER\">(x) }",
     "F.max_pool2d(*.movedim(1, -1).to(x0.dtype)"},
    {"quantized convolution",
     MICROSOFT "(uint8[n,5,5,2] x, uint8[3,2,2,2] w) => (y) <float s = {0.37}, uint8 z = {3}, float t = {0.113}> { y"
               " = com.microsoft.QLinearConv<channels_last=1>(x, s, z, w, t, z, s, z) }",
     "*.to(torch.uint8).movedim(1, -1)"},
    {"quantized average",
     MICROSOFT "(uint8[n,5,5,2] x) => (y) <float s = {0.37}, uint8 z = {3}, float t = {0.113}> { y = "
               "com.microsoft.QLinearAveragePool<kernel_shape=[3,3], pads=[1,1,1,1], channels_last=1>(x, s, z, t, z)"
               " }",
     "*F.avg_pool2d(*"},
    {"quantized global average",
     MICROSOFT "(uint8[n,2,5,5] x) => (y) <float s = {0.37}, uint8 z = {3}, float t = {0.113}> { y = "
               "com.microsoft.QLinearGlobalAveragePool(x, s, z, t, z) }",
     "*.mean(*"},
    {"GELU", MICROSOFT "(float[n,4] x) => (y) { y = com.microsoft.Gelu(x) }", "F.gelu(x0)"},
    {"biased GELU", MICROSOFT "(float[n,4] x, float[4] b) => (y) { y = com.microsoft.BiasGelu(x, b) }",
     "F.gelu(x0 + x1)"},
    {"fast GELU", MICROSOFT "(float[n,4] x, float[4] b) => (y) { y = com.microsoft.FastGelu(x, b) }",
     "F.gelu(x0 + x1, approximate=\"tanh\")"},
    {"quick GELU", MICROSOFT "(float[n,4] x) => (y) { y = com.microsoft.QuickGelu(x) }",
     "x0 * torch.sigmoid(1.702 * x0)"},
    {"biased softmax",
     MICROSOFT "(float[n,3,4] x, float[n,1,4] b) => (y) { y = com.microsoft.BiasSoftmax<axis=2, "
               "is_inner_broadcast=1>(x, b) }",
     "*x1.reshape(-1, 1, n)*"},
    {"skip",
     MICROSOFT "(float[n,3,4] x, float[n,3,4] k, float[4] g, float[4] b, float[4] c) => (y, z) { y, , , z = "
               "com.microsoft.SkipLayerNormalization<epsilon=0.001>(x, k, g, b, c) }",
     "(lambda t: (F.layer_norm(t, x2.shape, x2, x3, eps=0.001), t))(x0 + x1 + x4)"},
    {"simplified skip",
     MICROSOFT "(float[n,3,4] x, float[3,4] k, float[4] g, float[4] b) => (y) { y = "
               "com.microsoft.SkipSimplifiedLayerNormalization<epsilon=0.001>(x, k, g, b) }",
     "F.rms_norm(x0 + x1 + x3, x2.shape, x2, eps=0.001)"},
    {"embeddings",
     MICROSOFT "(float[5,4] w, float[6,4] p, float[2,4] e, float[4] g, float[4] b) => (y, z) <int32[1,3] i = {4, 0, "
               "2}, int32[1,3] s = {1, 1, 0}> { y, z = com.microsoft.EmbedLayerNormalization(i, s, w, p, e, g, b, s)"
               " }",
     "*(x2[x0] + x3[:x0.shape[1]] + x4[x1])"},
    {"quantized embeddings",
     MICROSOFT "(uint8[5,4] w, uint8[6,4] p, uint8[4] g) => (y, z) <int32[1,3] i = {4, 0, 2}, float s = {0.3}, uint8"
               " o = {2}> { y, z = com.microsoft.QEmbedLayerNormalization(i, , w, p, , g, g, , s, s, , s, s, o, o, ,"
               " o, o) }",
     "*((x2.float() - x13) * x8)[x0]*"},
    {"groups",
     MICROSOFT "(float[n,3,3,4] x, float[4] g, float[4] b) => (y) { y = com.microsoft.GroupNorm<groups=2, "
               "activation=1>(x, g, b) }",
     "*F.silu(torch.group_norm(t.movedim(-1, 1)*"},
    {"causal",
     MICROSOFT "(float[n,3,t] x, float[3,1,4] w, float[3] b, float[n,3,3] p) => (y, z) { y, z = "
               "com.microsoft.CausalConvWithState(x, w, b, p) }",
     "*(torch.cat([x3, x0], 2))"},
    {"a grid", MICROSOFT "(float[n,2,4,4] x, float[n,5,5,2] g) => (y) { y = com.microsoft.GridSample(x, g) }",
     "F.grid_sample(x0, x1, align_corners=False)"},
};

int main(void) {
    return RUN_CALLS(cases);
}
