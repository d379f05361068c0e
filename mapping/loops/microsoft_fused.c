// The loop nests of ONNX Runtime's convolutions and pools.
#include "mapping/loops/convolution.h"
#include "mapping/loops/counts.h"
#include "mapping/loops/pool.h"

static const OpDef rows[] = {
    {"CausalConvWithState", .macs = macs_of_causal_conv},
    {"ConvTransposeWithDynamicPads", .macs = uncounted},
    {"FusedConv", .loops = loops_of_conv},
    {"MaxpoolWithMask", .loops = loops_of_pool},
    {"NhwcConv", .loops = loops_of_conv},
    {"NhwcFusedConv", .loops = loops_of_conv},
    {"NhwcMaxPool", .loops = loops_of_pool},
    {"QLinearAveragePool", .loops = loops_of_pool},
    {"QLinearConv", .loops = loops_of_quantized_conv},
    {"QLinearGlobalAveragePool", .loops = loops_of_global_pool},
};

const Family microsoft_fused_loops = FAMILY(MICROSOFT_DOMAIN, rows);
