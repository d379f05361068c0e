// The calls of ONNX Runtime's fused convolutions, pools, normalizations and activations.
#include "mapping/pytorch/normalize.h"
#include "mapping/pytorch/window.h"

static const char *activated(Call *c, Site *s, const char *y) {
    static const struct {
        const char *name, *function;
    } plain[] = {
        {"Relu", "torch.relu"}, {"Tanh", "torch.tanh"}, {"Sigmoid", "torch.sigmoid"}, {"HardSwish", NN "hardswish"}};
    for (size_t i = 0; i < COUNT(plain); i++)
        if (attr_is(s, "activation", plain[i].name))
            return py(c, "%s(%s)", plain[i].function, y);
    Floats given = attr_floats(s, "activation_params");
    if (attr_is(s, "activation", "LeakyRelu") && given.count == 1)
        return py(c, NN "leaky_relu(%s, %s)", y, py_float(c, given.items[0]));
    if (attr_is(s, "activation", "Clip") && given.count == 2)
        return py(c, "torch.clamp(%s, %s, %s)", y, py_float(c, given.items[0]), py_float(c, given.items[1]));
    if (attr_is(s, "activation", "HardSigmoid") && given.count == 2)
        return py(c, "torch.clamp((%s) * %s + %s, 0, 1)", y, py_float(c, given.items[0]), py_float(c, given.items[1]));
    return has_attr(s, "activation") ? no_call(c, "PyTorch has no such activation.") : y;
}

static const char *write_fused_conv(Call *c, Site *s) {
    const char *weights = same_text(s->node->op_type, "NhwcConv") ? "x1.movedim(-1, 1)" : "x1";
    const char *y =
        py_channels_back(c, py_convolution(c, py_channels_first(c, "x0"), weights, has_input(s, 2) ? "x2" : NULL));
    return activated(c, s, has_input(s, 3) ? py(c, "%s + x3", y) : y);
}

static const char *dequantized(Call *c) {
    return py_channels_first(c, has_input(c->site, 2) ? "((x0.float() - x2) * x1)" : "(x0.float() * x1)");
}

static const char *quantized(Call *c, const char *y) {
    return py_channels_back(c, py_requantized(c, py(c, "%s / x3", y), has_input(c->site, 4) ? "x4" : "0"));
}

static const char *write_qlinear_average_pool(Call *c, Site *s) {
    if (attr_int(s, "ceil_mode") && attr_int(s, "count_include_pad"))
        return no_call(c, "PyTorch does not count what overhangs the padding, as this operator does.");
    return quantized(c, py_average_pool(c, dequantized(c)));
}

static const char *write_qlinear_global_average_pool(Call *c, Site *s) {
    (void)s;
    return quantized(c, py(c, "%s.mean(tuple(range(2, x0.dim())), keepdim=True)", dequantized(c)));
}

static const char *write_fast_gelu(Call *c, Site *s) {
    return py(c, NN "gelu(x0%s, approximate=\"tanh\")", has_input(s, 1) ? " + x1" : "");
}

// The bias repeats over the rows' inner or outer axes, whatever its own shape is.
static const char *write_bias_softmax(Call *c, Site *s) {
    return py_template(c, attr_int(s, "is_inner_broadcast")
                              ? "(lambda n: (x0.reshape(x1.numel() // n, -1, n) + x1.reshape(-1, 1, "
                                "n)).softmax(2))(x0.shape[$axis:].numel()).reshape(x0.shape)"
                              : "(lambda n: (x0.reshape(-1, x1.numel() // n, n) + x1.reshape(-1, "
                                "n)).softmax(2))(x0.shape[$axis:].numel()).reshape(x0.shape)");
}

static const char *write_skip_layer_normalization(Call *c, Site *s) {
    if (has_output(s, 1) || has_output(s, 2))
        return no_call(c, "PyTorch does not give the statistics, and ONNX Runtime leaves them unset.");
    bool is_rms = same_text(s->node->op_type, "SkipSimplifiedLayerNormalization");
    size_t bias = input_named(s, "bias");
    const char *sum = has_input(s, bias) ? py(c, "x0 + x1 + x%zu", bias) : "x0 + x1";
    const char *y =
        py(c, NN "%s_norm(%s, x2.shape, x2%s, eps=%s)", is_rms ? "rms" : "layer", has_output(s, 3) ? "t" : sum,
           !is_rms && has_input(s, 3) ? ", x3" : "", py_template(c, "$epsilon"));
    return has_output(s, 3) ? py(c, "(lambda t: %s)(%s)", PY_OUTPUTS(c, y, NULL, NULL, "t"), sum) : y;
}

// The quantized form has each table's scale from input 8 on, and its zero point from 13 on.
static const char *embedding_table(Call *c, size_t index) {
    return starts_with(c->site->node->op_type, "Q")
               ? py(c, "((x%zu.float() - x%zu) * x%zu)", index, index + 11, index + 6)
               : py_input(c, index);
}

static const char *write_embed_layer_normalization(Call *c, Site *s) {
    const char *positions = has_input(s, input_named(s, "position_ids")) ? "x8" : ":x0.shape[1]";
    const char *sum = py(c, "%s[x0] + %s[%s]%s", embedding_table(c, 2), embedding_table(c, 3), positions,
                         has_input(s, 1) ? py(c, " + %s[x1]", embedding_table(c, 4)) : "");
    const char *y = py(c, NN "layer_norm(t, x5.shape, %s, %s, eps=%s)", embedding_table(c, 5), embedding_table(c, 6),
                       py_template(c, "$epsilon"));
    const char *lengths = has_input(s, 7) ? "(x7 == 1).sum(1).int()" : "x0.new_zeros(len(x0))";
    return py(c, "(lambda t: %s)(%s)", PY_OUTPUTS(c, y, lengths, "t"), sum);
}

static const char *write_group_norm(Call *c, Site *s) {
    if (has_input(s, 3) && (!attr_int(s, "channels_last") || !input_shape(s, 3).ranked))
        return no_call(c, "PyTorch needs to know how the skip lines up with the channels.");
    const char *y = py(c, "torch.group_norm(%s.float(), %s).to(x0.dtype)", py_channels_first(c, "t"),
                       py_template(c, "$groups, x1.float(), x2.float(), $epsilon"));
    y = py_channels_back(c, attr_int(s, "activation") ? py(c, NN "silu(%s)", y) : y);
    return py(c, "(lambda t: %s)(x0%s%s)", PY_OUTPUTS(c, y, "t"),
              !has_input(s, 3)              ? ""
              : input_shape(s, 3).rank == 2 ? " + x3[:, None, None]"
                                            : " + x3",
              has_input(s, 4) ? " + x4" : "");
}

static const OpDef rows[] = {
    {"BiasSoftmax", .write_call = write_bias_softmax},
    {"CausalConvWithState", .write_call = write_causal_conv},
    {"EmbedLayerNormalization", .write_call = write_embed_layer_normalization},
    {"FastGelu", .write_call = write_fast_gelu},
    {"FusedConv", .write_call = write_fused_conv},
    {"GridSample", .write_call = write_grid_sample},
    {"GroupNorm", .write_call = write_group_norm},
    {"LayerNormalization", .write_call = write_layer_normalization},
    {"NhwcConv", .write_call = write_fused_conv},
    {"NhwcFusedConv", .write_call = write_fused_conv},
    {"NhwcMaxPool", .write_call = write_max_pool},
    {"QEmbedLayerNormalization", .write_call = write_embed_layer_normalization},
    {"QLinearAveragePool", .write_call = write_qlinear_average_pool},
    {"QLinearConv", .write_call = write_qlinear_conv},
    {"QLinearGlobalAveragePool", .write_call = write_qlinear_global_average_pool},
    {"SimplifiedLayerNormalization", .write_call = write_rms_normalization},
    {"SkipGroupNorm", .write_call = write_group_norm},
    {"SkipLayerNormalization", .write_call = write_skip_layer_normalization},
    {"SkipSimplifiedLayerNormalization", .write_call = write_skip_layer_normalization},
};

const Family microsoft_fused_calls = FAMILY(MICROSOFT_DOMAIN, rows);
