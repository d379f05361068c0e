// The calls of convolutions, and of Col2Im.
#include "mapping/pytorch/window.h"

#include "mapping/pytorch/quantize.h"
#include "onnx/module/layer.h"
#include "onnx/rewrite/builder.h"

#include <inttypes.h>

static const char *kernel_span(Call *c, const Window *w, int axis, const char *weights) {
    Dim span = window_span(w, axis);
    return dim_is_constant(span)
               ? py_int(c, span.value)
               : py(c, "(%s.shape[%d] - 1) * %" PRId64 " + 1", weights, axis + 2, w->dilations.items[axis]);
}

static const char *sliding_keywords(Call *c, const Window *w, const char *padding) {
    return py(c, "%s%s%s", py_keyword(c, "stride", py_repeated(c, w->strides), "1"),
              py_keyword(c, "padding", padding, "0"), py_keyword(c, "dilation", py_repeated(c, w->dilations), "1"));
}

// Gives the `padding` argument, or else NULL after padding `x` itself.
static const char *take_padding(Call *c, const Window *w, const char **x, const char *weights) {
    Ints pads;
    if (even_pads(c, w, &pads))
        return py_repeated(c, pads);
    Names starts = {0}, ends = {0};
    for (int axis = 0; axis < w->rank; axis++) {
        const char *span = kernel_span(c, w, axis, weights);
        PUSH(c->arena, starts, py_pad(c, w, axis, false, span));
        PUSH(c->arena, ends, py_pad(c, w, axis, true, span));
    }
    *x = py_padded(c, *x, starts, ends, NULL);
    return NULL;
}

static Window convolution_window(Call *c, const char *stem) {
    Window w = call_window(c);
    if (w.rank > MAX_TORCH_AXES)
        no_call(c, "PyTorch convolves over at most three axes.");
    if (c->equivalent && starts_with(c->equivalent, stem))
        fit_equivalent(c, stem, w.rank);
    return w;
}

static const char *operands(Call *c, const char *x, const char *weights, const char *bias) {
    return bias ? py(c, "%s, %s, %s", x, weights, bias) : py(c, "%s, %s", x, weights);
}

static const char *groups(Call *c) {
    return py_template(c, "{, groups=$group|1}");
}

const char *py_convolution(Call *c, const char *x, const char *weights, const char *bias) {
    Window w = convolution_window(c, "torch.nn.Conv");
    const char *padding = take_padding(c, &w, &x, weights);
    return py(c, NN "conv%dd(%s%s%s)", w.rank, operands(c, x, weights, bias), sliding_keywords(c, &w, padding),
              groups(c));
}

static const char *write_conv(Call *c, Site *s) {
    return py_convolution(c, "x0", "x1", has_input(s, 2) ? "x2" : NULL);
}

// PyTorch's newer exporter computes zeros where a layer has no bias. The elements of a real one are not known here.
static bool has_bias(const Site *s) {
    Reals bias;
    if (!input_reals(s, 2, &bias))
        return has_input(s, 2);
    EACH (number, bias)
        if (*number != 0)
            return true;
    return false;
}

// `pads` are those that the layer applies itself.
static bool describe_convolution(TorchLayer *layer, Site *s, const Window *w, Ints pads, bool is_transposed) {
    Call *c = layer->call;
    if (!add_parameter(layer, (Member){"weight", input_value(s, 1)}) ||
        (has_bias(s) && !add_parameter(layer, (Member){"bias", input_value(s, 2)})))
        return false;
    Ints dims = input_value(s, 1)->tensor->dims;
    int64_t group = attr_int(s, "group"), channels[] = {dims.items[1] * group, dims.items[0]};
    layer->class_name = py(c, "Conv%s%dd", is_transposed ? "Transpose" : "", w->rank);
    layer->stem = is_transposed ? "deconv" : "conv";
    add_argument(layer, "in_channels", py_int(c, channels[is_transposed]), NULL);
    add_argument(layer, "out_channels", py_int(c, channels[!is_transposed]), NULL);
    add_argument(layer, "kernel_size", py_repeated(c, (Ints){dims.items + 2, dims.count - 2}), NULL);
    add_argument(layer, "stride", py_repeated(c, w->strides), "1");
    add_argument(layer, "padding", pads.count ? py_repeated(c, pads) : "0", "0");
    add_argument(layer, "dilation", py_repeated(c, w->dilations), "1");
    add_argument(layer, "groups", py_int(c, group), "1");
    layer->fixed_arguments = has_bias(s) ? "" : "bias=False";
    return true;
}

static bool conv_layer(TorchLayer *layer, Site *s) {
    Window w = read_window(s);
    Ints pads = {0};
    if (!shape_is_static(input_shape(s, 1)))
        return false;
    if (!even_pads(layer->call, &w, &pads))
        take_padding(layer->call, &w, &layer->operand, "x1");
    return describe_convolution(layer, s, &w, pads, false);
}

// PyTorch crops both ends alike, then gives back less than a stride at the end.
static bool crops_natively(Call *c, const Window *w, Ints *pads, Ints *extra) {
    Dim extras[MAX_RANK];
    for (int axis = 0; axis < w->rank; axis++) {
        extras[axis] =
            dim_plus(dim_sub(w->pads_begin.dims[axis], w->pads_end.dims[axis]), w->output_padding.items[axis]);
        if (!dim_is_constant(extras[axis]) || extras[axis].value < 0 || extras[axis].value >= w->strides.items[axis])
            return false;
    }
    return constant_sizes(c, w->pads_begin, pads) &&
           constant_sizes(c, shape_of(c->arena, extras, (size_t)w->rank), extra);
}

static bool conv_transpose_layer(TorchLayer *layer, Site *s) {
    Window w = read_window(s);
    Ints pads, extra;
    if (!crops_natively(layer->call, &w, &pads, &extra) || !describe_convolution(layer, s, &w, pads, true))
        return false;
    add_argument(layer, "output_padding", py_repeated(layer->call, extra), "0");
    return true;
}

static const char *native_cropping(Call *c, const Window *w) {
    Ints pads, extra;
    if (!crops_natively(c, w, &pads, &extra))
        return NULL;
    return py(c, "%s%s", sliding_keywords(c, w, py_repeated(c, pads)),
              py_keyword(c, "output_padding", py_repeated(c, extra), "0"));
}

// The padding, negative to crop, that takes one axis of an unpadded transposed convolution to the output's size.
static void add_cropping(Call *c, const Window *w, int axis, Names *starts, Names *ends) {
    int64_t stride = w->strides.items[axis], extra = w->output_padding.items[axis];
    Dim start = dim_times(w->pads_begin.dims[axis], -1), end = dim_sub(dim_of(extra), w->pads_end.dims[axis]);
    if (dim_is_constant(start) && dim_is_constant(end)) {
        PUSH(c->arena, *starts, py_int(c, start.value));
        PUSH(c->arena, *ends, py_int(c, end.value));
        return;
    }
    const char *surplus = py(c, "%s + %" PRId64 " - %" PRId64, kernel_span(c, w, axis, "x1"), extra, stride);
    const char *total = attr_ints(c->site, "output_shape").count
                            ? py(c, "%s * %" PRId64 " + %s - %" PRId64, py_extent(c, w, axis), stride, surplus,
                                 w->output.dims[axis].value)
                            : py(c, "max(%s, 0)", surplus);
    const char *first = py(c, "(max(%s, 0) + %d) // 2", total, w->auto_pad != PAD_SAME_UPPER);
    PUSH(c->arena, *starts, py(c, "-(%s)", first));
    PUSH(c->arena, *ends, py(c, "%" PRId64 " + %s - (%s)", extra, first, total));
}

// Lines a list up with the first of `axes` axes.
static const char *leading(Call *c, const char *list, int axes) {
    Buffer ones = {.arena = c->arena};
    for (int i = 1; i < axes; i++)
        append_string(&ones, ", 1");
    return py(c, "%s.reshape(-1%s)", list, buffer_text(&ones));
}

static const char *write_conv_transpose(Call *c, Site *s) {
    Window w = convolution_window(c, "torch.nn.ConvTranspose");
    const char *keywords = native_cropping(c, &w);
    if (keywords)
        return py(c, NN "conv_transpose%dd(%s%s%s)", w.rank, py_inputs(c, 0), keywords, groups(c));
    Names starts = {0}, ends = {0};
    for (int axis = 0; axis < w.rank; axis++)
        add_cropping(c, &w, axis, &starts, &ends);
    const char *whole = py(c, NN "conv_transpose%dd(x0, x1%s%s)", w.rank, sliding_keywords(c, &w, NULL), groups(c));
    const char *y = py_padded(c, whole, starts, ends, NULL);
    return has_input(s, 2) ? py(c, "%s + %s", y, leading(c, "x2", w.rank + 1)) : y;
}

// Doubles hold the sums of 8-bit products exactly.
static const char *centered(Call *c, size_t data, size_t zero_point, int axes) {
    if (!has_input(c->site, zero_point))
        return py(c, "x%zu.double()", data);
    return py(c, "(x%zu.double() - %s)", data,
              axes ? leading(c, py_input(c, zero_point), axes) : py_input(c, zero_point));
}

static const char *write_conv_integer(Call *c, Site *s) {
    return py(c, "%s.long().int()",
              py_convolution(c, centered(c, 0, 2, 0), centered(c, 1, 3, read_window(s).rank + 2), NULL));
}

static const Definition qlinear_conv_definition = {
    "qlinear_conv",
    "def qlinear_conv(\n"
    "    x: Tensor, x_scale: Tensor, x_zero_point: Tensor, w: Tensor, w_scale: Tensor, w_zero_point: Tensor, "
    "y_scale: Tensor,\n"
    "    y_zero_point: Tensor, bias: Tensor | None = None, pad: tuple[int, ...] = (), **window: int | tuple[int, "
    "...],\n"
    ") -> Tensor:\n"
    "    \"\"\"Convolve in doubles, which hold the sums exactly. `pad` is as in F.pad, and `window` as in "
    "F.conv2d.\"\"\"\n"
    "    x, w = F.pad(x.double() - x_zero_point, pad), w.double() - spread(w_zero_point, w)\n"
    "    convolve = (F.conv1d, F.conv2d, F.conv3d)[x.ndim - 3]\n"
    "    sums = convolve(x, w, None if bias is None else bias.double(), groups=x.shape[1] // w.shape[1], **window)\n"
    "    steps = sums.float() * spread(x_scale.float() * w_scale.float() / y_scale.float(), sums, axis=1)\n"
    "    limits = torch.iinfo(y_zero_point.dtype)\n"
    "    return (steps.round() + y_zero_point).clamp(limits.min, limits.max).to(y_zero_point.dtype)",
    &spread_definition,
};

// The groups follow from the channels, so that layers which differ in those are alike.
static const char *qlinear_conv_in_module(Call *c) {
    Window w = convolution_window(c, "torch.nn.Conv");
    Ints pads;
    bool is_even = even_pads(c, &w, &pads);
    Names sides = {0};
    for (int axis = w.rank; !is_even && axis-- > 0;)
        for (int at_end = 0; at_end < 2; at_end++)
            PUSH(c->arena, sides, py_pad(c, &w, axis, at_end, kernel_span(c, &w, axis, "x3")));
    return py(c, "%s(%s, %s%s%s)", py_defined(c, &qlinear_conv_definition), py_channels_first(c, "x0"), py_inputs(c, 1),
              py_keyword(c, "pad", is_even ? NULL : py_tuple_of(c, sides), NULL),
              sliding_keywords(c, &w, is_even ? py_repeated(c, pads) : NULL));
}

const char *write_qlinear_conv(Call *c, Site *s) {
    if (c->module && dim_proves(shape_dim(input_shape(s, 3), 1), GREATER, dim_of(0)))
        return py_channels_back(c, qlinear_conv_in_module(c));
    int rank = read_window(s).rank;
    fit_equivalent(c, "torch.ao.nn.quantized.Conv", rank);
    const char *sums = py_convolution(c, py_channels_first(c, centered(c, 0, 2, 0)), centered(c, 3, 5, rank + 2),
                                      has_input(s, 8) ? "x8.double()" : NULL);
    return py_channels_back(
        c, py_requantized(c, py(c, "%s.float() * %s", sums, leading(c, "(x1 * x4 / x6)", rank + 1)), "x7"));
}

static const char *write_deform_conv(Call *c, Site *s) {
    Window w = call_window(c);
    if (w.rank != 2)
        return no_call(c, "torchvision deforms only convolutions over two axes.");
    if (input_element(s, 0) == ELEMENT_BFLOAT16)
        return no_call(c, "torchvision has no deformable convolution in bfloat16.");
    const char *x = "x0", *padding = take_padding(c, &w, &x, "x1");
    return py(c, "torchvision.ops.deform_conv2d(%s, x2, x1%s%s%s)", x, has_input(s, 3) ? ", x3" : "",
              sliding_keywords(c, &w, padding), has_input(s, 4) ? ", mask=x4" : "");
}

const char *write_causal_conv(Call *c, Site *s) {
    if (attr_int_or(s, "ndim", 1) != 1)
        return no_call(c, "PyTorch has no causal convolution over several axes.");
    const char *y = py(c, NN "conv1d(t, x1%s, groups=%s)", has_input(s, 2) ? ", x2" : "", py_size(c, 0, 1));
    if (attr_is(s, "activation", "silu") || attr_is(s, "activation", "swish"))
        y = py(c, NN "silu(%s)", y);
    return py(c, "(lambda t: %s)(%s)", PY_OUTPUTS(c, y, py(c, "t[..., %s:]", py_size(c, 0, 2))),
              has_input(s, 3) ? "torch.cat([x3, x0], 2)" : NN "pad(x0, (x1.shape[2] - 1, 0))");
}

// Adds each element at its place in the flattened, padded image, then crops that.
static const char *fold_by_index(Call *c, const Window *w) {
    Buffer sizes = {.arena = c->arena}, windows = {.arena = c->arena}, crop = {.arena = c->arena};
    for (int axis = 0; axis < w->rank; axis++) {
        int64_t start = w->pads_begin.dims[axis].value, step = w->dilations.items[axis];
        append(&sizes, "image[%d] + %" PRId64 ", ", axis, dim_plus(w->pads_end.dims[axis], start).value);
        append(&windows, ".unfold(%d, (block[%d] - 1) * %" PRId64 " + 1, %" PRId64 ")[..., ::%" PRId64 "]", axis, axis,
               step, w->strides.items[axis], step);
        append(&crop, ".narrow(%d, %" PRId64 ", image[%d])", axis + 2, start, axis);
    }
    return py(c,
              "(lambda image, block: (lambda size, t: t.new_zeros(*t.shape[:2], size.numel()).index_add(2, "
              "torch.arange(size.numel(), device=x0.device).reshape(size)%s.flatten(0, %d).movedim(0, -1).flatten(), t)"
              ".unflatten(2, size)%s)(torch.Size((%s)), x0.unflatten(1, (-1, torch.Size(block).numel())).flatten(2)))"
              "(%s, %s)",
              buffer_text(&windows), w->rank - 1, buffer_text(&crop), buffer_text(&sizes), py_list(c, 1),
              py_list(c, 2));
}

static const char *write_col2im(Call *c, Site *s) {
    Window w = call_window(c);
    Ints pads;
    if (w.rank != 2 || !even_pads(c, &w, &pads) || !element_is_float(input_element(s, 0)))
        return fold_by_index(c, &w);
    return py(c, NN "fold(x0, %s, %s%s)", py_list(c, 1), py_list(c, 2), sliding_keywords(c, &w, py_repeated(c, pads)));
}

static const OpDef rows[] = {
    {"CausalConvWithState", .write_call = write_causal_conv},
    {"Col2Im", .write_call = write_col2im},
    {"Conv", .write_call = write_conv, .layer = conv_layer},
    {"ConvInteger", .write_call = write_conv_integer},
    {"ConvTranspose", .write_call = write_conv_transpose, .layer = conv_transpose_layer},
    {"DeformConv", .write_call = write_deform_conv},
    {"QLinearConv", .write_call = write_qlinear_conv},
};

const Family convolution_calls = FAMILY(ONNX_DOMAIN, rows);
