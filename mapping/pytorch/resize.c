// The calls that resample. Resize is `interpolate` where that is the same, and else a gather along each axis in turn.
#include "mapping/ops/resize.h"

#include "mapping/pytorch/window.h"

#include <math.h>

typedef struct {
    int axis;
    size_t position; // In the node's lists.
    Dim from, to;
    double scale;       // NaN unless it is known.
    const char *target; // Its scale or its size.
} Resized;

typedef struct {
    LIST(Resized) axes; // Without those that are known to stay.
    size_t listed;
    int rank;
    const char *coordinates;
    bool nearest, cubic, crops, by_sizes, keeps_ratio;
} Resizing;

static bool stated_scale(Site *s, size_t position, double *scale) {
    Floats scales = attr_floats(s, "scales");
    if (position < scales.count)
        *scale = scales.items[position];
    else if (has_attr(s, "height_scale"))
        *scale = position < 2 ? 1 : attr_float(s, position == 2 ? "height_scale" : "width_scale");
    else
        return scale_at(s, input_named(s, "scales"), position, scale);
    return true;
}

static Resized read_axis(Call *c, const Resizing *r, int axis, size_t position) {
    Site *s = c->site;
    Resized a = {axis, position, shape_dim(input_shape(s, 0), axis), shape_dim(output_shape(s, 0), axis), NAN, NULL};
    if (r->by_sizes) {
        a.target = dim_is_constant(a.to) && !r->keeps_ratio ? py_int(c, a.to.value) : py(c, "int(x3[%zu])", position);
        if (!r->keeps_ratio && dim_same(a.from, a.to))
            a.scale = 1;
        else if (!r->keeps_ratio && dim_is_constant(a.from) && dim_is_constant(a.to) && a.from.value)
            a.scale = (double)a.to.value / (double)a.from.value;
    } else if (stated_scale(s, position, &a.scale))
        a.target = py_float(c, (float)a.scale);
    else
        a.target = py(c, "x%zu[%zu].item()", input_named(s, "scales"), position);
    return a;
}

static Resizing read_resizing(Call *c, Site *s) {
    Truth has_scales = is_given(s, input_named(s, "scales")), has_sizes = is_given(s, input_named(s, "sizes"));
    Resizing r = {.rank = output_shape(s, 0).rank,
                  .coordinates = s->version < 11 ? "asymmetric" : attr_string(s, "coordinate_transformation_mode"),
                  .nearest = attr_is(s, "mode", "nearest"),
                  .cubic = attr_is(s, "mode", "cubic"),
                  .by_sizes = has_sizes != NO && has_scales != YES};
    r.crops = same_text(r.coordinates, "tf_crop_and_resize");
    r.keeps_ratio = r.by_sizes && s->version >= 18 && !attr_is(s, "keep_aspect_ratio_policy", "stretch");
    if (!output_shape(s, 0).ranked || (has_scales == MAYBE && has_sizes == MAYBE)) {
        no_call(c, "The call depends on which axes are resized, and by what, which is not known here.");
        return r;
    }
    Ints axes = resized_axes(s, r.rank);
    r.listed = axes.count;
    for (size_t i = 0; i < axes.count; i++) {
        Resized a = read_axis(c, &r, (int)axes.items[i], i);
        if (a.scale != 1 || r.crops)
            PUSH(c->arena, r.axes, a);
    }
    return r;
}

static bool is_whole(double value) {
    return value == floor(value);
}

static bool has_whole_length(const Resizing *r, const Resized *a) {
    return r->by_sizes ? !r->keeps_ratio
                       : is_whole(a->scale) || (dim_is_constant(a->from) && is_whole(a->scale * (double)a->from.value));
}

static bool has_half_pixels(const Resizing *r) {
    return starts_with(r->coordinates, "half_pixel") || same_text(r->coordinates, "pytorch_half_pixel");
}

// PyTorch multiplies by the inverse of the scale, which must not fall short of a whole index.
static bool repeats_elements(Site *s, const Resizing *r, const Resized *a) {
    if (!is_whole(a->scale) || a->scale < 1 || (float)(1 / a->scale) < 1 / a->scale)
        return false;
    if (same_text(r->coordinates, "asymmetric"))
        return s->version < 11 || attr_is(s, "nearest_mode", "floor");
    return has_half_pixels(r) && starts_with(attr_string(s, "nearest_mode"), "round");
}

static bool interpolates_axis(Site *s, const Resizing *r, const Resized *a) {
    if (a->axis < 2 || r->keeps_ratio || dim_is(a->to, 0))
        return false;
    if (r->nearest)
        return repeats_elements(s, r, a);
    if (same_text(r->coordinates, "pytorch_half_pixel") && !(a->scale >= 2) && !dim_proves(a->to, GREATER, dim_of(1)))
        return false;
    if (same_text(r->coordinates, "half_pixel") && a->scale == 0.5)
        return true;
    return has_whole_length(r, a) && (has_half_pixels(r) || same_text(r->coordinates, "align_corners"));
}

static bool interpolates(Site *s, const Resizing *r) {
    EACH (a, r->axes)
        if (!interpolates_axis(s, r, a))
            return false;
    if (r->cubic &&
        (r->rank != 4 || attr_float_or(s, "cubic_coeff_a", USUAL_CUBIC_COEFFICIENT) != USUAL_CUBIC_COEFFICIENT ||
         attr_int(s, "exclude_outside")))
        return false;
    return r->rank >= 3 && r->rank <= 2 + MAX_TORCH_AXES && !attr_int(s, "antialias") &&
           element_is_float(input_element(s, 0));
}

static const char *write_interpolate(Call *c, const Resizing *r) {
    static const char *const linear[] = {"linear", "bilinear", "trilinear"};
    Names targets = {0};
    bool alike = true;
    for (int axis = 2; axis < r->rank; axis++) {
        const char *target = r->by_sizes ? py_size(c, 0, axis) : "1.0";
        EACH (a, r->axes)
            target = a->axis == axis ? a->target : target;
        PUSH(c->arena, targets, target);
        alike &= same_text(target, targets.items[0]);
    }
    return py(c, NN "interpolate(x0, %s=%s%s%s)", r->by_sizes ? "size" : "scale_factor",
              alike && targets.count ? targets.items[0] : py(c, "(%s)", joined(c->arena, targets, ", ")),
              r->nearest ? "" : py(c, ", mode=\"%s\"", r->cubic ? "bicubic" : linear[r->rank - 3]),
              same_text(r->coordinates, "align_corners") ? ", align_corners=True" : "");
}

// The formulas below resize `axis` of `t` from `n` elements to `m`, at the scale `s`.
// Output `i` lies at `p` in the input, and a crop runs from `a` to `b`.
static const char *source_points(const Resizing *r) {
    static const struct {
        const char *name, *formula;
    } transformations[] = {
        {"align_corners", "i * (n - 1) / max(m - 1, 1)"},
        {"asymmetric", "i / s"},
        {"half_pixel_symmetric", "n / 2 * (1 - m / (s * n)) + (i + 0.5) / s - 0.5"},
        {"pytorch_half_pixel", "(i + 0.5) / s - 0.5 if m > 1 else i"},
        {"tf_crop_and_resize", "a * (n - 1) + i * (b - a) * (n - 1) / (m - 1) if m > 1 else i + (a + b) * (n - 1) / 2"},
        {"tf_half_pixel_for_nn", "(i + 0.5) / s"},
    };
    for (size_t i = 0; i < COUNT(transformations); i++)
        if (same_text(r->coordinates, transformations[i].name))
            return transformations[i].formula;
    return "(i + 0.5) / s - 0.5";
}

static const char *pick_nearest(Call *c, Site *s) {
    const char *index = s->version < 11                                   ? "(p.ceil() if s < 1 else p.floor())"
                        : attr_is(s, "nearest_mode", "floor")             ? "p.floor()"
                        : attr_is(s, "nearest_mode", "ceil")              ? "p.ceil()"
                        : attr_is(s, "nearest_mode", "round_prefer_ceil") ? "(p.double() + 0.5).floor()"
                                                                          : "(p.double() - 0.5).ceil()";
    return py(c, "t.movedim(axis, -1)[..., %s.long().clamp(0, n - 1)]", index);
}

// The neighbors `j` of each point are at the distances `d`, and get the weights `w`.
static const char *blend_neighbors(Call *c, Site *s, const Resizing *r) {
    bool antialias = attr_int(s, "antialias"), excludes = attr_int(s, "exclude_outside");
    int support = r->cubic ? 2 : 1;
    const char *offsets = antialias ? py(c, "-int(%d / min(s, 1)), int(%d / min(s, 1)) + 2", support, support)
                                    : py(c, "%d, %d", 1 - support, 1 + support);
    const char *a = py_float(c, attr_float_or(s, "cubic_coeff_a", USUAL_CUBIC_COEFFICIENT));
    const char *weights =
        r->cubic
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
static const char *axis_resizer(Call *c, Site *s, const Resizing *r) {
    const char *y = r->nearest ? pick_nearest(c, s) : blend_neighbors(c, s, r);
    if (r->crops)
        y = py(c, "%s.masked_fill((p < 0) | (p > n - 1), %s)", y, py_template(c, "$extrapolation_value"));
    y = py(c,
           "t if s == 1%s else (lambda p: %s.movedim(-1, axis))((lambda i: %s)(torch.arange(m, dtype=torch.float32, "
           "device=t.device)))",
           r->crops ? " and (a, b) == (0, 1)" : "", y, source_points(r));
    const char *crop = r->crops ? ", a, b" : "";
    if (r->by_sizes && !r->keeps_ratio)
        return py(c, "lambda t, axis, m%s: (lambda n, s: %s)(t.shape[axis], m / t.shape[axis] if t.shape[axis] else 1)",
                  crop, y);
    return py(c,
              "lambda t, axis, s%s: (lambda n, m: %s)(t.shape[axis], int(torch.tensor(s, dtype=torch.float32) * "
              "t.shape[axis]%s))",
              crop, y, r->keeps_ratio ? " + 0.5" : "");
}

static const char *common_ratio(Call *c, Site *s, const Resizing *r) {
    Names ratios = {0};
    EACH (a, r->axes)
        PUSH(c->arena, ratios, py(c, "%s / %s", a->target, py_size(c, 0, a->axis)));
    return py(c, "%s([%s])", attr_is(s, "keep_aspect_ratio_policy", "not_larger") ? "min" : "max",
              joined(c->arena, ratios, ", "));
}

static const char *resize_each_axis(Call *c, Site *s, const Resizing *r) {
    const char *y = "x0";
    EACH (a, r->axes) {
        if ((r->crops || same_text(r->coordinates, "align_corners")) && !has_whole_length(r, a))
            return no_call(c,
                           "Runtimes disagree on where the last corner lies when a scale gives a fractional length.");
        y = py(c, "resize(%s, %d, %s%s)", y, a->axis, r->keeps_ratio ? common_ratio(c, s, r) : a->target,
               r->crops ? py(c, ", x1[%zu].float(), x1[%zu].float()", a->position, a->position + r->listed) : "");
    }
    c->note = "interpolate may place or weigh its samples differently here, so each axis is resampled by index.";
    return py(c, "(lambda resize: %s)(%s)%s", y, axis_resizer(c, s, r),
              r->nearest || input_element(s, 0) == ELEMENT_FLOAT ? "" : ".to(x0.dtype)");
}

static const char *write_resize(Call *c, Site *s) {
    Resizing r = read_resizing(c, s);
    if (c->refused || !r.axes.count)
        return "x0";
    if (!r.nearest && !element_is_float(input_element(s, 0)))
        return no_call(c, "PyTorch blends floats, and ONNX does not say how blended integers are rounded.");
    if (r.crops && !r.nearest && isinf(attr_float(s, "extrapolation_value")))
        return no_call(c, "PyTorch has no crop that fills its outside with an infinity.");
    return interpolates(s, &r) ? write_interpolate(c, &r) : resize_each_axis(c, s, &r);
}

static const OpDef rows[] = {
    {"Resize", .write_call = write_resize},
    {"Upsample", .write_call = write_resize},
};

const Family resize_calls = FAMILY(ONNX_DOMAIN, rows);
