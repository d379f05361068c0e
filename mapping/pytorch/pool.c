// The calls of pools. Where PyTorch's own cannot pad or dilate as the node does, the input is padded first.
#include "mapping/pytorch/window.h"
#include "onnx/module/layer.h"

#include <inttypes.h>

typedef struct {
    Window window;
    Ints kernel;
    Names starts, ends; // The node's pads.
    Names reaches;      // The end pads that hold every window without ceil_mode.
    bool overhangs;     // Some reach is not its pad.
    bool ceil_mode;
    const char *padding; // PyTorch's argument, or NULL if none does the same.
} Pool;

// How far the last window may pass the end padding.
static Dim overhang(const Pool *p, int axis) {
    const Window *w = &p->window;
    Dim span = window_span(w, axis), end = w->pads_end.dims[axis];
    if (p->ceil_mode)
        return dim_min(dim_of(w->strides.items[axis] - 1), dim_plus(dim_max(dim_sub(span, end), dim_of(0)), -1));
    Dim lack = dim_sub(span, dim_add(w->input.dims[axis], dim_add(w->pads_begin.dims[axis], end)));
    return dim_is_constant(lack) && lack.value > 0 ? lack : dim_of(0);
}

static Pool read_pool(Call *c, const char *stem) {
    Pool p = {.window = call_window(c)};
    const Window *w = &p.window;
    if (starts_with(c->equivalent ? c->equivalent : "", stem))
        fit_equivalent(c, stem, w->rank);
    if (!constant_sizes(c, w->kernel, &p.kernel))
        no_call(c, "PyTorch needs the size of the kernel, which the node does not give.");
    if (c->refused)
        return (Pool){0};
    p.ceil_mode = w->ceil_mode && (w->auto_pad == PAD_EXPLICIT || w->auto_pad == PAD_VALID);
    Ints pads;
    bool native = w->rank <= MAX_TORCH_AXES && even_pads(c, w, &pads);
    for (int axis = 0; axis < w->rank; axis++) {
        const char *span = py_int(c, window_span(w, axis).value), *end = py_pad(c, w, axis, true, span);
        Dim extra = overhang(&p, axis);
        bool fits = dim_is(extra, 0);
        PUSH(c->arena, p.starts, py_pad(c, w, axis, false, span));
        PUSH(c->arena, p.ends, end);
        PUSH(c->arena, p.reaches, fits ? end : py_int(c, dim_add(w->pads_end.dims[axis], extra).value));
        p.overhangs |= !fits;
        native = native && pads.items[axis] <= p.kernel.items[axis] / 2 && (fits || p.ceil_mode);
    }
    p.padding = native ? py_repeated(c, pads) : NULL;
    return p;
}

static const char *pool_arguments(Call *c, const Pool *p) {
    const char *kernel = py_repeated(c, p->kernel);
    return py(c, "%s%s%s%s", kernel, py_keyword(c, "stride", py_repeated(c, p->window.strides), kernel),
              py_keyword(c, "padding", p->padding, "0"), p->padding && p->ceil_mode ? ", ceil_mode=True" : "");
}

static bool is_dilated(Call *c, const Pool *p) {
    return !same_text(py_repeated(c, p->window.dilations), "1");
}

// Reduces the windows of a padded tensor, one axis after the other.
static const char *reduce_windows(Call *c, const Pool *p, const char *padded, const char *reduction) {
    const Window *w = &p->window;
    Buffer out = {.arena = c->arena};
    for (int axis = 0; axis < w->rank; axis++) {
        int64_t step = w->dilations.items[axis];
        append(&out, ".unfold(%d, %" PRId64 ", %" PRId64 ")%s.%s(-1)", axis + 2, window_span(w, axis).value,
               w->strides.items[axis], step == 1 ? "" : py(c, "[..., ::%" PRId64 "]", step), reduction);
    }
    return py(c, "%s%s", padded, buffer_text(&out));
}

static const char *window_sums(Call *c, const Pool *p, const char *x) {
    return reduce_windows(c, p, py_padded(c, x, p->starts, p->reaches, NULL), "sum");
}

// Each element's index as ONNX counts it: through the whole tensor, and by columns under storage_order.
static const char *positions(Call *c, int axes) {
    static const char *const all = "torch.arange(x0.numel(), device=x0.device)";
    if (!attr_int(c->site, "storage_order") || axes == 1)
        return py(c, "%s.reshape(x0.shape)", all);
    return py(c, "%s.reshape(x0.shape[:2] + x0.shape[:1:-1]).transpose(2, -1)", all);
}

const char *write_max_pool(Call *c, Site *s) {
    Pool p = read_pool(c, "torch.nn.MaxPool");
    int axes = p.window.rank;
    bool is_integer = element_is_integer(input_element(s, 0));
    const char *x = py_channels_first(c, is_integer ? "x0.float()" : "x0"), *back = is_integer ? ".to(x0.dtype)" : "";
    if (!p.padding)
        x = py_padded(c, x, p.starts, p.reaches, "-torch.inf");
    if (axes > MAX_TORCH_AXES)
        return has_output(s, 1) ? no_call(c, "PyTorch gives the indices of a pool over at most three axes.")
                                : py(c, "%s%s", py_channels_back(c, reduce_windows(c, &p, x, "amax")), back);
    const char *y = py(c, NN "max_pool%dd(%s, %s%s%s)", axes, x, pool_arguments(c, &p),
                       py_keyword(c, "dilation", py_repeated(c, p.window.dilations), "1"),
                       has_output(s, 1) ? ", return_indices=True" : "");
    if (!has_output(s, 1))
        return py(c, "%s%s", py_channels_back(c, y), back);
    c->note = "PyTorch counts indices within each channel, and ONNX through the whole tensor.";
    const char *table = p.padding ? positions(c, axes) : py_padded(c, positions(c, axes), p.starts, p.reaches, NULL);
    return py(c, "(lambda y, i: %s)(*%s)",
              PY_OUTPUTS(c, py(c, "y%s", back), py(c, "%s.flatten(2).gather(2, i.flatten(2)).reshape(i.shape)", table)),
              y);
}

// avg_pool3d has no 16-bit kernels, and wants the window to fit without its padding.
static bool averages_natively(Call *c, const Pool *p) {
    const Window *w = &p->window;
    Element element = input_element(c->site, 0);
    if (!p->padding || is_dilated(c, p))
        return false;
    if (w->rank < MAX_TORCH_AXES)
        return true;
    for (int axis = 0; axis < w->rank; axis++)
        if ((p->ceil_mode || !dim_is(w->pads_begin.dims[axis], 0)) &&
            !dim_proves(w->input.dims[axis], AT_LEAST, w->kernel.dims[axis]))
            return false;
    return element != ELEMENT_FLOAT16 && element != ELEMENT_BFLOAT16;
}

// Sums of 16-bit floats would overflow.
static const char *in_wide_floats(Call *c, const char *formula, const char *x) {
    Element element = input_element(c->site, 0);
    return element == ELEMENT_FLOAT16 || element == ELEMENT_BFLOAT16
               ? py(c, "(lambda t: %s)(%s.float()).to(x0.dtype)", formula, x)
               : py(c, "(lambda t: %s)(%s)", formula, x);
}

const char *py_average_pool(Call *c, const char *x) {
    Pool p = read_pool(c, "torch.nn.AvgPool");
    bool counts_pads = attr_int(c->site, "count_include_pad");
    if (averages_natively(c, &p))
        return py(c, NN "avg_pool%dd(%s, %s%s)", p.window.rank, x, pool_arguments(c, &p),
                  counts_pads || same_text(p.padding, "0") ? "" : ", count_include_pad=False");
    const char *ones = "torch.ones_like(t[:1, :1])";
    if (counts_pads) {
        Names none = {0}, extras = {0};
        for (int axis = 0; axis < p.window.rank; axis++) {
            PUSH(c->arena, none, "0");
            PUSH(c->arena, extras, py_int(c, overhang(&p, axis).value));
        }
        ones = py_padded(c, py_padded(c, ones, p.starts, p.ends, "1"), none, extras, NULL);
    } else
        ones = py_padded(c, ones, p.starts, p.reaches, NULL);
    return in_wide_floats(c, py(c, "%s / %s.clamp(min=1)", window_sums(c, &p, "t"), reduce_windows(c, &p, ones, "sum")),
                          x);
}

static const char *write_average_pool(Call *c, Site *s) {
    (void)s;
    return py_average_pool(c, "x0");
}

static const char *write_lp_pool(Call *c, Site *s) {
    Pool p = read_pool(c, "torch.nn.LPPool");
    const char *order = py_template(c, "$p");
    c->note = "PyTorch's LPPool neither pads nor dilates, and takes no absolute values.";
    if (p.padding && averages_natively(c, &p) && same_text(p.padding, "0") && !p.overhangs &&
        input_element(s, 0) != ELEMENT_FLOAT16)
        return py(c, NN "lp_pool%dd(x0.abs(), %s, %s)", p.window.rank, order, pool_arguments(c, &p));
    return in_wide_floats(c, py(c, "%s ** (1 / %s)", window_sums(c, &p, py(c, "(t.abs() ** %s)", order)), order), "x0");
}

static const char *global_pool(Call *c, const char *stem, const char *function, const char *reduction) {
    int axes = input_shape(c->site, 0).rank - 2;
    fit_equivalent(c, stem, axes);
    return axes >= 1 && axes <= MAX_TORCH_AXES ? py(c, NN "%s%dd(x0, 1)", function, axes)
                                               : py(c, "x0.%s(tuple(range(2, x0.dim())), keepdim=True)", reduction);
}

static const char *write_global_average_pool(Call *c, Site *s) {
    (void)s;
    return global_pool(c, "torch.nn.AdaptiveAvgPool", "adaptive_avg_pool", "mean");
}

static const char *write_global_max_pool(Call *c, Site *s) {
    (void)s;
    return global_pool(c, "torch.nn.AdaptiveMaxPool", "adaptive_max_pool", "amax");
}

static const char *write_max_unpool(Call *c, Site *s) {
    Window w = call_window(c);
    fit_equivalent(c, "torch.nn.MaxUnpool", w.rank);
    Ints pads = attr_ints(s, "pads");
    Buffer sizes = {.arena = c->arena};
    for (int axis = 0; axis < w.rank; axis++) {
        int64_t stride = w.strides.items[axis];
        Dim cropped = pads.count ? dim_plus(dim_of(pads.items[axis]), pads.items[axis + w.rank]) : dim_of(0);
        Dim rest = dim_sub(dim_plus(w.kernel.dims[axis], -stride), cropped);
        Dim size = dim_add(dim_times(w.input.dims[axis], stride), rest);
        if (has_input(s, 2) && !dim_same(size, w.output.dims[axis]))
            return no_call(c,
                           "Runtimes disagree on whether the indices count through output_shape or the default shape.");
        append(&sizes, ", %s",
               dim_is_constant(size)
                   ? py_int(c, size.value)
                   : py(c, "%s * %" PRId64 " + %" PRId64, py_extent(c, &w, axis), stride, rest.value));
    }
    c->note = "PyTorch counts indices within each channel, and ONNX through the whole tensor.";
    return py(c, "x0.new_zeros(*x0.shape[:2]%s).put(x1, x0)", buffer_text(&sizes));
}

static const OpDef rows[] = {
    {"AveragePool", .write_call = write_average_pool, .layer = layer_like_call},
    {"GlobalAveragePool", .write_call = write_global_average_pool, .layer = layer_like_call},
    {"GlobalMaxPool", .write_call = write_global_max_pool, .layer = layer_like_call},
    {"LpPool", .write_call = write_lp_pool},
    {"MaxPool", .write_call = write_max_pool, .layer = layer_like_call},
    {"MaxUnpool", .write_call = write_max_unpool},
};

const Family pool_calls = FAMILY(ONNX_DOMAIN, rows);
