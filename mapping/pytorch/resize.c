// The calls of Resize and Upsample: `interpolate` where that gives the same, and else a gather along each axis.
#include "mapping/ops/resampling.h"
#include "mapping/pytorch/module_forms.h"
#include "mapping/pytorch/window.h"

#include <math.h>

typedef struct {
    int axis;
    size_t position; // In the node's lists.
    Dim from, to;
    double scale;       // NaN unless it is known.
    const char *target; // Its scale or its size.
} Resized;

typedef LIST(Resized) ResizedAxes;

static Resized read_axis(Call *c, const Resampling *r, size_t position) {
    Site *s = c->site;
    int axis = (int)r->axes.items[position];
    Resized a = {axis, position, shape_dim(input_shape(s, 0), axis), shape_dim(output_shape(s, 0), axis), NAN, NULL};
    if (r->by_sizes) {
        bool exact = r->fit == STRETCH;
        // PyTorch's exporters list the batch and the channels too, and never change them.
        bool is_kept = dim_same(a.from, a.to) || (restores_pytorch(c) && axis < 2 && !dim_is_known(a.to));
        const char *size = exact && !is_kept ? py_dim(c, a.to) : NULL;
        if (exact && dim_is_constant(a.to))
            size = py_int(c, a.to.value);
        Ints bounds;
        if (!exact && c->module && input_ints(s, r->list, &bounds) && position < bounds.count)
            size = py_int(c, bounds.items[position]);
        a.target = size ? size : py(c, "int(x%zu[%zu])", r->list, position);
        if (exact && is_kept)
            a.scale = 1;
        else if (exact && dim_is_constant(a.from) && dim_is_constant(a.to) && a.from.value)
            a.scale = (double)a.to.value / (double)a.from.value;
    } else if (r->scales[position].known) {
        a.scale = r->scales[position].value;
        a.target = py_float(c, (float)a.scale);
    } else
        a.target = py(c, "x%zu[%zu].item()", r->list, position);
    return a;
}

static bool crops(const Resampling *r) {
    return r->coordinates == TF_CROP_AND_RESIZE;
}

// Without those that are known to stay as they are.
static ResizedAxes changing_axes(Call *c, const Resampling *r) {
    ResizedAxes axes = {0};
    for (size_t i = 0; i < r->axes.count; i++) {
        Resized a = read_axis(c, r, i);
        if (a.scale != 1 || crops(r))
            PUSH(c->arena, axes, a);
    }
    return axes;
}

static bool is_whole(double value) {
    return value == floor(value);
}

static bool has_whole_length(const Resampling *r, const Resized *a) {
    return r->by_sizes ? r->fit == STRETCH
                       : is_whole(a->scale) || (dim_is_constant(a->from) && is_whole(a->scale * (double)a->from.value));
}

static bool has_half_pixels(const Resampling *r) {
    return r->coordinates == HALF_PIXEL || r->coordinates == HALF_PIXEL_SYMMETRIC ||
           r->coordinates == PYTORCH_HALF_PIXEL;
}

// PyTorch multiplies by the inverse of the scale, which must not fall short of a whole index.
static bool repeats_elements(const Resampling *r, const Resized *a) {
    if (!is_whole(a->scale) || a->scale < 1 || (float)(1 / a->scale) < 1 / a->scale)
        return false;
    if (r->coordinates == ASYMMETRIC)
        return r->rounding == ROUND_BY_SCALE || r->rounding == ROUND_FLOOR;
    return has_half_pixels(r) && rounds_to_nearer(r);
}

// The exporters write these for `interpolate`, though runtimes break some ties and place a lone sample otherwise.
static bool is_exported_interpolation(const Resampling *r, const Resized *a) {
    if (r->mode == RESIZE_NEAREST)
        return r->coordinates == ASYMMETRIC && r->rounding == ROUND_FLOOR && (r->by_sizes || a->scale == 0.5);
    return r->coordinates == PYTORCH_HALF_PIXEL && (has_whole_length(r, a) || a->scale == 0.5);
}

static bool interpolates_axis(const Call *c, const Resampling *r, const Resized *a) {
    if (a->axis < 2 || r->fit != STRETCH || dim_is(a->to, 0))
        return false;
    if (restores_pytorch(c) && is_exported_interpolation(r, a))
        return true;
    if (r->mode == RESIZE_NEAREST)
        return repeats_elements(r, a);
    if (r->coordinates == PYTORCH_HALF_PIXEL && !(a->scale >= 2) && !dim_proves(a->to, GREATER, dim_of(1)))
        return false;
    if (r->coordinates == HALF_PIXEL && a->scale == 0.5)
        return true;
    return has_whole_length(r, a) && (has_half_pixels(r) || r->coordinates == ALIGN_CORNERS);
}

static bool interpolates(const Call *c, Site *s, const Resampling *r, ResizedAxes axes) {
    int rank = output_shape(s, 0).rank;
    EACH (a, axes)
        if (!interpolates_axis(c, r, a))
            return false;
    if (r->mode == RESIZE_CUBIC &&
        (rank != 4 || r->cubic_coefficient != USUAL_CUBIC_COEFFICIENT || r->excludes_outside))
        return false;
    return rank >= 3 && rank <= 2 + MAX_TORCH_AXES && !r->antialias && element_is_float(input_element(s, 0));
}

static const char *write_interpolate(Call *c, const Resampling *r, ResizedAxes axes) {
    static const char *const linear[] = {"linear", "bilinear", "trilinear"};
    int rank = output_shape(c->site, 0).rank;
    Names targets = {0};
    bool alike = true;
    for (int axis = 2; axis < rank; axis++) {
        const char *target = r->by_sizes ? py_size(c, 0, axis) : "1.0";
        EACH (a, axes)
            target = a->axis == axis ? a->target : target;
        PUSH(c->arena, targets, target);
        alike &= same_text(target, targets.items[0]);
    }
    return py(
        c, NN "interpolate(x0, %s=%s%s%s)", r->by_sizes ? "size" : "scale_factor",
        alike && targets.count ? targets.items[0] : py(c, "(%s)", joined(c->arena, targets, ", ")),
        r->mode == RESIZE_NEAREST ? "" : py(c, ", mode=\"%s\"", r->mode == RESIZE_CUBIC ? "bicubic" : linear[rank - 3]),
        r->coordinates == ALIGN_CORNERS ? ", align_corners=True" : "");
}

// The formulas below resize `axis` of `t` from `n` elements to `m`, at the scale `s`.
// Output `i` lies at `p` in the input, and a crop runs from `a` to `b`.
static const char *const source_points[] = {
    [HALF_PIXEL] = "(i + 0.5) / s - 0.5",
    [PYTORCH_HALF_PIXEL] = "(i + 0.5) / s - 0.5 if m > 1 else i",
    [ALIGN_CORNERS] = "i * (n - 1) / max(m - 1, 1)",
    [ASYMMETRIC] = "i / s",
    [TF_CROP_AND_RESIZE] = "a * (n - 1) + i * (b - a) * (n - 1) / (m - 1) if m > 1 else i + (a + b) * (n - 1) / 2",
    [HALF_PIXEL_SYMMETRIC] = "n / 2 * (1 - m / (s * n)) + (i + 0.5) / s - 0.5",
    [TF_HALF_PIXEL_FOR_NN] = "(i + 0.5) / s",
};

static const char *const nearest_indices[] = {
    [ROUND_PREFER_FLOOR] = "(p.double() - 0.5).ceil()",
    [ROUND_PREFER_CEIL] = "(p.double() + 0.5).floor()",
    [ROUND_FLOOR] = "p.floor()",
    [ROUND_CEIL] = "p.ceil()",
    [ROUND_BY_SCALE] = "(p.ceil() if s < 1 else p.floor())",
};

static const char *pick_nearest(Call *c, const Resampling *r) {
    return py(c, "t.movedim(axis, -1)[..., %s.long().clamp(0, n - 1)]", nearest_indices[r->rounding]);
}

// The neighbors `j` of each point are at the distances `d`, and get the weights `w`.
static const char *blend_neighbors(Call *c, const Resampling *r) {
    bool antialias = r->antialias, excludes = r->excludes_outside;
    int support = r->mode == RESIZE_CUBIC ? 2 : 1;
    const char *offsets = antialias ? py(c, "-int(%d / min(s, 1)), int(%d / min(s, 1)) + 2", support, support)
                                    : py(c, "%d, %d", 1 - support, 1 + support);
    const char *a = py_float(c, r->cubic_coefficient);
    const char *weights =
        r->mode == RESIZE_CUBIC
            ? py(c, "torch.where(d < 1, ((%s + 2) * d - (%s + 3)) * d * d + 1, %s * (d - 1) * (d - 2) ** 2 * (d < 2))",
                 a, a, a)
            : "(1 - d).clamp(min=0)";
    return py(c,
              "(lambda j: (lambda w: (t.movedim(axis, -1)[..., j.long().clamp(0, n - 1)] * w%s).sum(-1))"
              "((lambda d: %s%s)((j - p[:, None]).abs()%s)))(p.floor()[:, None] + torch.arange(%s, device=t.device))",
              antialias || excludes ? " / w.sum(1, keepdim=True)" : "", weights,
              excludes ? " * (j >= 0) * (j < n)" : "", antialias ? " * min(s, 1)" : "", offsets);
}

// Points are floats, as in runtimes, so that ties fall the same way.
static const char *axis_resizer(Call *c, const Resampling *r) {
    const char *y = r->mode == RESIZE_NEAREST ? pick_nearest(c, r) : blend_neighbors(c, r);
    if (crops(r))
        y = py(c, "%s.masked_fill((p < 0) | (p > n - 1), %s)", y, py_template(c, "$extrapolation_value"));
    y = py(c,
           "t if s == 1%s else (lambda p: %s.movedim(-1, axis))((lambda i: %s)(torch.arange(m, dtype=torch.float32, "
           "device=t.device)))",
           crops(r) ? " and (a, b) == (0, 1)" : "", y, source_points[r->coordinates]);
    const char *crop = crops(r) ? ", a, b" : "";
    if (r->by_sizes && r->fit == STRETCH)
        return py(c, "lambda t, axis, m%s: (lambda n, s: %s)(t.shape[axis], m / t.shape[axis] if t.shape[axis] else 1)",
                  crop, y);
    return py(c,
              "lambda t, axis, s%s: (lambda n, m: %s)(t.shape[axis], int(torch.tensor(s, dtype=torch.float32) * "
              "t.shape[axis]%s))",
              crop, y, r->fit != STRETCH ? " + 0.5" : "");
}

static const char *common_ratio(Call *c, const Resampling *r, ResizedAxes axes) {
    Names ratios = {0};
    EACH (a, axes)
        PUSH(c->arena, ratios, py(c, "%s / %s", a->target, py_size(c, 0, a->axis)));
    return py(c, "%s([%s])", r->fit == NOT_LARGER ? "min" : "max", joined(c->arena, ratios, ", "));
}

static const char *resize_each_axis(Call *c, Site *s, const Resampling *r, ResizedAxes axes) {
    const char *y = "x0";
    EACH (a, axes) {
        if ((crops(r) || r->coordinates == ALIGN_CORNERS) && !has_whole_length(r, a))
            return no_call(c,
                           "Runtimes disagree on where the last corner lies when a scale gives a fractional length.");
        y = py(c, "resize(%s, %d, %s%s)", y, a->axis, r->fit != STRETCH ? common_ratio(c, r, axes) : a->target,
               crops(r) ? py(c, ", x1[%zu].float(), x1[%zu].float()", a->position, a->position + r->axes.count) : "");
    }
    c->note = "interpolate may place or weigh its samples differently here, so each axis is resampled by index.";
    return py(c, "(lambda resize: %s)(%s)%s", y, axis_resizer(c, r),
              r->mode == RESIZE_NEAREST || stays_float32(c, input_element(s, 0)) ? "" : ".to(x0.dtype)");
}

static const char *write_resize(Call *c, Site *s) {
    Resampling r = read_resampling(s);
    if (!output_shape(s, 0).ranked || either_list_may_be_empty(&r))
        return no_call(c, "The call depends on which axes are resized, and by what, which is not known here.");
    ResizedAxes axes = changing_axes(c, &r);
    if (!axes.count)
        return "x0";
    if (r.mode != RESIZE_NEAREST && !element_is_float(input_element(s, 0)))
        return no_call(c, "PyTorch blends floats, and ONNX does not say how blended integers are rounded.");
    if (crops(&r) && r.mode != RESIZE_NEAREST && isinf(r.extrapolation))
        return no_call(c, "PyTorch has no crop that fills its outside with an infinity.");
    return interpolates(c, s, &r, axes) ? write_interpolate(c, &r, axes) : resize_each_axis(c, s, &r, axes);
}

static bool upsample_layer(TorchLayer *layer, Site *s) {
    Resampling r = read_resampling(s);
    Shape y = output_shape(s, 0);
    for (size_t i = 0; i < r.axes.count; i++)
        if (!r.by_sizes && !r.scales[i].known)
            return false;
    return y.rank > 2 && (!r.by_sizes || shape_is_static(shape_slice(y, 2, y.rank))) &&
           layer_like_function(layer, "interpolate", "Upsample");
}

static const OpDef rows[] = {
    {"Resize", .write_call = write_resize, .layer = upsample_layer},
    {"Upsample", .write_call = write_resize},
};

const Family resize_calls = FAMILY(ONNX_DOMAIN, rows);
