// Convolutions, and Col2Im, which folds their windows back into an image.
#include "mapping/ops/convolution.h"

#include "mapping/ops/demands.h"
#include "mapping/ops/window.h"

static void expect_bias(Site *s, size_t index, Dim channels) {
    expect_shape(s, index, SHAPE(s->arena, channels), "the output channels");
}

static void expect_channels(Site *s, const Window *w, Dim wanted, size_t weights) {
    if (!demand(s, w->channels, EQUAL, wanted))
        fail_input(s, 0, RULE_SHAPE_MISMATCH,
                   dim_same(shape_dim(input_shape(s, 0), -1), wanted)
                       ? "its channels seem to come last; Transpose them to axis 1"
                       : "change the channels of the input, the weights or 'group' so that they agree",
                   "%s needs %s input channels for %s with group=%s, but %s has %s", s->node->op_type,
                   dim_text(s->arena, wanted), input_label(s, weights),
                   dim_text(s->arena, dim_of(attr_int_or(s, "group", 1))), input_label(s, 0),
                   dim_text(s->arena, w->channels));
}

static Window convolve(Site *s, size_t weights) {
    Dim groups = dim_of(positive_attr(s, "group"));
    Window w = read_window(s);
    expect_channels(s, &w, dim_mul(w.filter_depth, groups), weights);
    divide_exactly(s, "the output channels", w.filters, groups);
    expect_bias(s, input_named(s, "B"), w.filters);
    set_output_shape(s, 0, window_result(s, &w, w.filters));
    return w;
}

void infer_conv(Site *s) {
    convolve(s, 1);
}

void infer_conv_transpose(Site *s) {
    Dim groups = dim_of(positive_attr(s, "group"));
    Window w = read_window(s);
    Dim channels = dim_mul(w.filter_depth, groups);
    expect_channels(s, &w, w.filters, 1);
    divide_exactly(s, "the input channels", better_dim(w.channels, w.filters), groups);
    expect_bias(s, input_named(s, "B"), channels);
    set_output_shape(s, 0, window_result(s, &w, channels));
}

static void expect_one_or_per_filter(Site *s, size_t index, Dim filters) {
    Dim count = shape_elements(input_of_ranks(s, index, 0, 1));
    if (!demand_any(s, ANY_OF({count, EQUAL, dim_of(1)}, {count, EQUAL, filters})))
        fail_input(s, index, RULE_SHAPE_MISMATCH, "give it one value, or one for each output channel",
                   "%s has %s output channels, but %s", s->node->op_type, dim_text(s->arena, filters),
                   input_label(s, index));
}

static void infer_conv_integer(Site *s) {
    Window w = convolve(s, 1);
    expect_scalar(s, 2);
    expect_one_or_per_filter(s, 3, w.filters);
}

void infer_qlinear_conv(Site *s) {
    Window w = convolve(s, 3);
    expect_scalar(s, 1);
    expect_scalar(s, 2);
    expect_one_or_per_filter(s, 4, w.filters);
    expect_one_or_per_filter(s, 5, w.filters);
    expect_scalar(s, 6);
    expect_scalar(s, 7);
}

static void infer_deform_conv(Site *s) {
    Dim groups = dim_of(positive_attr(s, "offset_group"));
    Window w = convolve(s, 1);
    Dim taps = dim_mul(groups, shape_elements(w.kernel));
    divide_exactly(s, "the input channels", w.channels, groups);
    expect_shape(s, 2, window_result(s, &w, dim_times(taps, w.rank)), "the kernel, offset_group and the output");
    expect_shape(s, 4, window_result(s, &w, taps), "the kernel, offset_group and the output");
}

void infer_causal_conv(Site *s) {
    int rank = 2 + (int)attr_in_range(s, "ndim", 1, 3);
    attr_choice(s, "activation", "none silu swish");
    // Later releases of ONNX Runtime may put the channels last, dilate the kernel, or keep several states.
    if (is_of_later_release(s))
        return;
    Shape x = input_of_rank(s, 0, rank), weights = input_of_rank(s, 1, rank);
    Dim channels = expect_dim(s, 1, 0, x.dims[1], "the channels of the input");
    expect_dim(s, 1, 1, dim_of(1), "a depthwise kernel");
    expect_bias(s, 2, channels);
    x = shape_with(s->arena, x, 1, channels);
    Shape state = shape_with(s->arena, x, rank - 1, dim_plus(shape_dim(weights, -1), -1));
    set_output_shape(s, 0, x);
    set_output_shape(s, 1, expect_shape(s, 3, state, "the input, with the kernel's length less one"));
}

static void infer_col2im(Site *s) {
    Shape columns = input_of_rank(s, 0, 3);
    Window w = read_window(s);
    if (!w.rank)
        return;
    Dim channels = divide_exactly(s, "the length of a column", columns.dims[1], shape_elements(w.kernel));
    expect_dim(s, 0, 2, shape_elements(w.output), "the count of blocks in the image");
    set_output_shape(s, 0, shape_concat(s->arena, SHAPE(s->arena, w.batch, channels), w.input));
}

static const OpDef rows[] = {
    {"CausalConvWithState", PURE | FIRST_SHAPE, .can = NEED_CONTIGUOUS, .infer = infer_causal_conv,
     .note = "PyTorch has no single call: join the state to the input, then run a depthwise conv1d."},
    {"Col2Im", PURE, .can = NEED_CONTIGUOUS, .infer = infer_col2im, .torch = "torch.nn.Fold"},
    {"Conv", PURE, .can = NEED_CONTIGUOUS, .infer = infer_conv, .torch = "torch.nn.Conv2d"},
    {"ConvInteger", PURE, .can = NEED_CONTIGUOUS, .infer = infer_conv_integer,
     .note = "PyTorch's quantized convolutions do not give their int32 sums."},
    {"ConvTranspose", PURE, .can = NEED_CONTIGUOUS, .infer = infer_conv_transpose, .torch = "torch.nn.ConvTranspose2d"},
    {"DeformConv", PURE, .can = NEED_CONTIGUOUS, .infer = infer_deform_conv, .torch = "torchvision.ops.deform_conv2d"},
    {"QLinearConv", PURE, .can = NEED_CONTIGUOUS, .infer = infer_qlinear_conv, .torch = "torch.ao.nn.quantized.Conv2d"},
};

const Family convolution_ops = FAMILY(ONNX_DOMAIN, rows);
