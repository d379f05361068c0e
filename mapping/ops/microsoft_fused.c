// The convolutions, pools, normalizations and activations that ONNX Runtime's optimizers fuse or lay out anew.
#include "mapping/ops/convolution.h"
#include "mapping/ops/demands.h"
#include "mapping/ops/elementwise.h"
#include "mapping/ops/indices.h"
#include "mapping/ops/normalize.h"
#include "mapping/ops/pool.h"
#include "mapping/ops/quantize.h"
#include "mapping/ops/sample.h"

static void infer_fused_conv(Site *s) {
    static const size_t parameters[] = {0, 0, 0, 0, 1, 2, 2};
    size_t wanted = parameters[attr_choice(s, "activation", "Relu Tanh Sigmoid HardSwish LeakyRelu Clip HardSigmoid")];
    if (wanted && attr_floats(s, "activation_params").count != wanted)
        fail(s, RULE_ATTRIBUTE_VALUE, "list the activation's own attributes or bounds, in order",
             "%s needs %s in activation_params for %s", s->node->op_type, counted(s->arena, wanted, "value"),
             attr_string(s, "activation"));
    infer_conv(s);
    expect_shape(s, 3, output_shape(s, 0), "the convolution's result");
}

static void infer_qlinear_pool(Site *s) {
    for (size_t i = 1; i < input_count(s); i++)
        expect_true_scalar(s, i);
    infer_pool(s);
}

static void infer_qlinear_global_pool(Site *s) {
    for (size_t i = 1; i < input_count(s); i++)
        expect_scalar(s, i);
    infer_global_pool(s);
}

static void infer_masked_pool(Site *s) {
    if (!has_attr(s, "kernel_shape"))
        fail(s, RULE_ATTRIBUTE_MISSING, "give one size for each spatial axis",
             "MaxpoolWithMask needs the attribute 'kernel_shape'");
    input_of_ranks(s, 1, 2, MAX_RANK);
    infer_pool(s);
}

static void infer_skip_layer_normalization(Site *s) {
    Shape x = input_of_ranks(s, 0, 2, 3), skip = input_of_ranks(s, 1, 2, 3);
    expect_dim(s, 1, -1, shape_dim(x, -1), "the hidden size");
    expect_dim(s, 1, -2, shape_dim(x, -2), "the input");
    if (skip.rank == 3)
        expect_broadcast_to(s, 1, x);
    expect_lists_of(s, 2, 4, shape_dim(x, -1), "the hidden size");
    Shape statistics = x.ranked ? shape_with(s->arena, x, x.rank - 1, dim_of(1)) : x;
    set_output_shape(s, 1, statistics);
    set_output_shape(s, 2, statistics);
    set_output_shape(s, 3, x);
}

static void infer_embed_layer_normalization(Site *s) {
    Shape ids = expect_shape(s, 1, input_of_rank(s, 0, 2), "input_ids");
    Dim hidden = UNKNOWN_DIM;
    for (size_t table = 2; table <= 4; table++)
        hidden = expect_shape(s, table, SHAPE(s->arena, UNKNOWN_DIM, hidden), "the hidden size").dims[1];
    hidden = expect_lists_of(s, 5, 6, hidden, "the hidden size");
    expect_shape(s, 7, ids, "input_ids");
    if (has_input(s, 1) && !has_input(s, 4))
        fail(s, RULE_OPERATOR_INPUTS, "give it both, or neither", "%s has segment_ids but no segment_embedding",
             s->node->op_type);
    size_t positions = input_named(s, "position_ids");
    expect_picks_among(s, 0, shape_dim(input_shape(s, 2), 0), "embedded words");
    expect_picks_among(s, 1, shape_dim(input_shape(s, 4), 0), "embedded segments");
    expect_picks_among(s, positions, shape_dim(input_shape(s, 3), 0), "embedded positions");
    expect_shape(s, positions, shape_with(s->arena, ids, 0, UNKNOWN_DIM), "input_ids");
    expect_dim_either(s, positions, 0, ids.dims[0], dim_of(1), "the batch");
    if (!has_input(s, positions) && !demand(s, ids.dims[1], AT_MOST, shape_dim(input_shape(s, 3), 0)))
        fail_input(s, 3, RULE_SHAPE_INDEX, "shorten the sequence, or embed more positions",
                   "%s has %s tokens, but only %s", s->node->op_type, dim_text(s->arena, ids.dims[1]),
                   input_label(s, 3));
    Shape embedded = SHAPE(s->arena, ids.dims[0], ids.dims[1], hidden);
    set_output_shape(s, 0, embedded);
    set_output_shape(s, 1, shape_slice(ids, 0, 1));
    set_output_shape(s, 2, embedded);
}

static void infer_quantized_embedding(Site *s) {
    enum { SEGMENTS = 1, FIRST_SCALE = 8, SEGMENT_SCALE = 10, SEGMENT_ZERO_POINT = 15 };
    infer_embed_layer_normalization(s);
    for (size_t i = FIRST_SCALE; i < s->op->signature->inputs.count; i++) {
        expect_per_tensor(s, i);
        if (has_input(s, SEGMENTS) && (i == SEGMENT_SCALE || i == SEGMENT_ZERO_POINT))
            expect_input_for(s, i, "its segments");
    }
}

static void infer_group_norm(Site *s) {
    attr_in_range(s, "activation", 0, 1);
    Shape x = input_of_rank(s, 0, 4);
    Dim channels = expect_lists_of(s, 1, 2, x.dims[attr_int(s, "channels_last") ? 3 : 1], "the channels of X");
    divide_exactly(s, "the channels", channels, dim_of(positive_attr(s, "groups")));
    if (input_shape(s, 3).rank == 2)
        expect_shape(s, 3, SHAPE(s->arena, x.dims[0], channels), "the batch and the channels of X");
    else
        expect_broadcast_to(s, 3, x);
    expect_lists_of(s, 4, 4, channels, "the channels of X");
    set_output_shape(s, 1, x);
}

static Dim expect_bias(Site *s) {
    return expect_lists_of(s, 1, 1, shape_dim(input_shape(s, 0), -1), "the last axis of the data");
}

static void infer_bias_gelu(Site *s) {
    input_of_ranks(s, 0, has_input(s, 1), MAX_RANK);
    expect_bias(s);
}

static void infer_bias_split_gelu(Site *s) {
    Shape x = input_of_rank(s, 0, 3);
    set_output_shape(s, 0, shape_with(s->arena, x, 2, divide_exactly(s, "the hidden size", expect_bias(s), dim_of(2))));
}

static void infer_bias_add(Site *s) {
    expect_shape(s, 2, input_of_rank(s, 0, 3), "X");
    expect_bias(s);
}

static void infer_bias_softmax(Site *s) {
    Shape data = input_shape(s, 0);
    if (data.ranked)
        checked_axis(s, attr_int(s, "axis"), data.rank);
    expect_broadcast_to(s, 1, data);
}

// The mask has a flag for each element, which the Bitmask forms pack into words of 32.
static void infer_dropout(Site *s) {
    Shape x = input_shape(s, 0);
    expect_single(s, input_named(s, "ratio"));
    expect_single(s, input_named(s, "training_mode"));
    bool packed = starts_with(s->node->op_type, "Bitmask");
    set_output_shape(s, 1, packed ? SHAPE(s->arena, dim_ceil_div(shape_elements(x), dim_of(32))) : x);
}

static void infer_bias_dropout(Site *s) {
    Shape x = input_shape(s, 0), bias = input_shape(s, 1);
    if (bias.rank == 1)
        expect_bias(s);
    else
        expect_shape(s, 1, x, "the data");
    expect_shape(s, 2, x, "the data");
    infer_dropout(s);
}

#define DROPS FIRST_SHAPE, .can = NEED_CONTIGUOUS, .torch = "torch.nn.Dropout"
#define WINDOWED PURE, .can = NEED_CONTIGUOUS
#define BIASED PURE | FIRST_SHAPE, .can = RUN_IN_PLACE | NEED_CONTIGUOUS | BROADCAST_INSIDE

static const OpDef rows[] = {
    {"BiasAdd", BIASED, .infer = infer_bias_add, .torch = "torch.add", .call = "x0 + x1 + x2"},
    {"BiasDropout", DROPS, .infer = infer_bias_dropout},
    {"BiasGelu", BIASED, .infer = infer_bias_gelu, .torch = "torch.nn.GELU",
     .call = "torch.nn.functional.gelu(x0 + x1)"},
    {"BiasSoftmax", BIASED, .infer = infer_bias_softmax, .torch = "torch.nn.Softmax"},
    {"BiasSplitGelu", PURE, .can = NEED_CONTIGUOUS | BROADCAST_INSIDE, .infer = infer_bias_split_gelu,
     .note = "PyTorch has no GEGLU: add the bias, then multiply the first half by the GELU of the second.",
     .call = "(lambda a, b: a * torch.nn.functional.gelu(b))(*(x0 + x1).chunk(2, -1))"},
    {"BitmaskBiasDropout", DROPS, .infer = infer_bias_dropout},
    {"BitmaskDropout", DROPS, .infer = infer_dropout},
    {"CausalConvWithState", FIRST_SHAPE | WINDOWED, .infer = infer_causal_conv,
     .note = "PyTorch has no single call: join the state to the input, then run a depthwise convolution."},
    {"ConvTransposeWithDynamicPads", WINDOWED, .infer = infer_conv_transpose, .torch = "torch.nn.ConvTranspose2d"},
    {"EmbedLayerNormalization", PURE, .infer = infer_embed_layer_normalization,
     .note = "PyTorch has no single call: add up three embeddings, then apply LayerNorm."},
    {"FastGelu", BIASED, .infer = infer_bias_gelu, .torch = "torch.nn.GELU"},
    {"FusedConv", WINDOWED, .infer = infer_fused_conv, .torch = "torch.nn.Conv2d"},
    {"Gelu", UNARY, IN_PLACE, .torch = "torch.nn.GELU", .call = "torch.nn.functional.gelu(x0)"},
    {"GridSample", SAME_RANK | WINDOWED, .infer = infer_grid_sample, .torch = "torch.nn.functional.grid_sample"},
    {"GroupNorm", NORMALIZES, .infer = infer_group_norm, .torch = "torch.nn.GroupNorm"},
    {"LayerNormalization", NORMALIZES_LAYER | IGNORE_OTHER_ATTRIBUTES, .infer = infer_layer_normalization,
     .torch = "torch.nn.LayerNorm"},
    {"MaxpoolWithMask", WINDOWED, .infer = infer_masked_pool, .note = "PyTorch's pools take no mask."},
    {"NhwcConv", WINDOWED, .infer = infer_conv, .torch = "torch.nn.Conv2d"},
    {"NhwcFusedConv", WINDOWED, .infer = infer_fused_conv, .torch = "torch.nn.Conv2d"},
    {"NhwcMaxPool", SAME_RANK | WINDOWED, .infer = infer_pool, .torch = "torch.nn.MaxPool2d"},
    {"QEmbedLayerNormalization", PURE, .infer = infer_quantized_embedding,
     .note = "PyTorch has no single call: dequantize and add up three embeddings, then apply LayerNorm."},
    {"QLinearAveragePool", WINDOWED, .infer = infer_qlinear_pool,
     .torch = "torch.ao.nn.quantized.functional.avg_pool2d"},
    {"QLinearConv", WINDOWED, .infer = infer_qlinear_conv, .torch = "torch.ao.nn.quantized.Conv2d"},
    {"QLinearGlobalAveragePool", WINDOWED, .infer = infer_qlinear_global_pool,
     .torch = "torch.ao.nn.quantized.functional.adaptive_avg_pool2d"},
    {"QuickGelu", UNARY, IN_PLACE, .note = "PyTorch's GELU has no sigmoid approximation.",
     .call = "x0 * torch.sigmoid($alpha * x0)"},
    {"SimplifiedLayerNormalization", NORMALIZES_LAYER | IGNORE_OTHER_ATTRIBUTES, .infer = infer_layer_normalization,
     .torch = "torch.nn.RMSNorm"},
    {"SkipGroupNorm", NORMALIZES_LAYER, .infer = infer_group_norm, .torch = "torch.nn.GroupNorm"},
    {"SkipLayerNormalization", NORMALIZES_LAYER, .infer = infer_skip_layer_normalization,
     .torch = "torch.nn.LayerNorm"},
    {"SkipSimplifiedLayerNormalization", NORMALIZES_LAYER, .infer = infer_skip_layer_normalization,
     .torch = "torch.nn.RMSNorm"},
};

const Family microsoft_fused_ops = FAMILY(MICROSOFT_DOMAIN, rows);
