// Pooling between opsets.
#include "mapping/opsets/pool.h"

#include <math.h>

bool read_padding(Builder *b, const Window *w, Padding *padding) {
    Ints pads;
    if (!constant_pads(b, w, &pads)) {
        refuse(b, "its padding depends on sizes that are not known");
        return false;
    }
    int64_t *stated = COPY_ARRAY(b->arena, int64_t, pads.items, pads.count);
    int64_t *total = COPY_ARRAY(b->arena, int64_t, pads.items, pads.count);
    int64_t *overhang = NEW_ARRAY(b->arena, int64_t, pads.count);
    for (int axis = 0; axis < w->rank && w->ceil_mode && w->auto_pad <= PAD_VALID; axis++) {
        int end = w->rank + axis;
        Dim span = window_span(w, axis), stride = dim_of(w->strides.items[axis]);
        Dim reach = dim_add(dim_mul(dim_plus(w->output.dims[axis], -1), stride), span);
        Dim needed = dim_max(dim_sub(reach, dim_plus(w->input.dims[axis], stated[axis])), dim_of(0));
        // At any size, this much lets in just the windows that start before the end padding.
        if (!dim_is_constant(needed))
            needed = dim_plus(dim_min(dim_plus(stride, stated[end]), span), -1);
        if (!dim_is_constant(needed)) {
            refuse(b, "its window is too large");
            return false;
        }
        total[end] = needed.value;
        stated[end] = stated[end] < total[end] ? stated[end] : total[end];
        overhang[end] = total[end] - stated[end];
    }
    *padding = (Padding){{stated, pads.count}, {overhang, pads.count}, {total, pads.count}};
    return true;
}

bool has_any_but(Ints list, int64_t usual) {
    EACH (item, list)
        if (*item != usual)
            return true;
    return false;
}

// Runtimes take only pads that are smaller than the kernel.
static bool fits_kernel(const Window *w, Ints pads) {
    for (int i = 0; i < 2 * w->rank; i++)
        if (pads.items[i] >= w->kernel.dims[i % w->rank].value)
            return false;
    return true;
}

// Under count_include_pad, ONNX Runtime counts the overhang too before opset 19, and not from then on.
bool counts_overhang(const Site *s) {
    return attr_int(s, "count_include_pad") && s->version < 19;
}

Value *without_ceil_mode(Builder *b, Site *s) {
    Window w = read_window(s);
    Padding padding;
    drop_attr(b, "ceil_mode");
    if (!attr_int(s, "ceil_mode") || w.auto_pad > PAD_VALID || !read_padding(b, &w, &padding))
        return NULL;
    if (!fits_kernel(&w, padding.total))
        return refuse(b, "without ceil_mode, its padding would outgrow its kernel");
    drop_attr(b, "auto_pad");
    set_attr(b, INTS_ATTR("pads", padding.total));
    // Where only a part of the padding counts, that becomes part of the data.
    if (attr_int(s, "count_include_pad") && !counts_overhang(s) && has_any_but(padding.overhang, 0)) {
        set_input(b, 0, pad_spatial(b, input_value(s, 0), padding.stated, 0));
        set_attr(b, INTS_ATTR("pads", padding.overhang));
        drop_attr(b, "count_include_pad");
    }
    return NULL;
}

// Before opset 22, the text keeps a last window that starts in the end padding, and runtimes drop it.
static Value *without_window_in_padding(Builder *b, Site *s) {
    Window w = read_window(s);
    for (int axis = 0; axis < w.rank && w.ceil_mode; axis++) {
        Dim span = window_span(&w, axis), stride = dim_of(w.strides.items[axis]), end = w.pads_end.dims[axis];
        Dim room = dim_sub(dim_add(w.input.dims[axis], dim_add(w.pads_begin.dims[axis], end)), span);
        if (!dim_proves(dim_sub(span, end), AT_LEAST, stride) &&
            !dim_proves(dim_plus(dim_ceil_div(room, stride), 1), EQUAL, w.output.dims[axis]))
            return without_ceil_mode(b, s);
    }
    return NULL;
}

static void drop_plain_dilations(Builder *b, Site *s) {
    if (!has_any_but(attr_ints(s, "dilations"), 1))
        drop_attr(b, "dilations");
}

static Value *with_plain_window(Builder *b, Site *s) {
    drop_plain_dilations(b, s);
    return without_ceil_mode(b, s);
}

// The step to or from opset 19.
static Value *with_same_divisor(Builder *b, Site *s) {
    drop_plain_dilations(b, s);
    return attr_int(s, "count_include_pad") && attr_int(s, "ceil_mode") ? without_ceil_mode(b, s) : NULL;
}

static Value *without_storage_order(Builder *b, Site *s) {
    drop_attr(b, "storage_order");
    return has_output(s, 1) ? refuse(b, "its output 'Indices' came with opset 8") : NULL;
}

static double exponent_of(const Site *s) {
    return s->version == 1 ? attr_float(s, "p") : (double)attr_int(s, "p");
}

static Value *with_whole_exponent(Builder *b, Site *s) {
    double p = exponent_of(s);
    if (p != floor(p) || fabs(p) > INT32_MAX)
        return refuse(b, "p=%g is not an integer", p);
    set_attr(b, INT_ATTR("p", (int64_t)p));
    return NULL;
}

// Joins the elements of each window by Max or Add, an axis at a time.
static Value *join_windows(Builder *b, const Window *w, const char *op_type, Value *padded) {
    for (int axis = 0; axis < w->rank; axis++) {
        int64_t size = w->kernel.dims[axis].value, dilation = w->dilations.items[axis];
        if (size > MAX_LOWERED_KERNEL || !dim_is_constant(window_span(w, axis)))
            return refuse(b, "its kernel is too large to write out");
        Value *joined = NULL;
        for (int64_t i = 0; i < size; i++) {
            int64_t end = i == size - 1 ? INT64_MAX : (i + 1 - size) * dilation;
            Value *part = EMIT(b, "Slice", padded, INTS(b, i * dilation), INTS(b, end), INTS(b, axis + 2),
                               INTS(b, w->strides.items[axis]));
            joined = joined ? EMIT(b, op_type, joined, part) : part;
        }
        padded = joined;
    }
    return padded;
}

static Value *lower_max_pool(Builder *b, Site *s) {
    Window w = known_window(b, s);
    Padding padding;
    if (!read_padding(b, &w, &padding))
        return NULL;
    Value *padded = pad_spatial(b, as_real(b, input_value(s, 0)), padding.total, -INFINITY);
    return cast_to(b, join_windows(b, &w, "Max", padded), input_element(s, 0));
}

static Value *lower_average_pool(Builder *b, Site *s) {
    Window w = known_window(b, s);
    Padding padding;
    if (!read_padding(b, &w, &padding))
        return NULL;
    Value *x = as_real(b, input_value(s, 0));
    Value *sums = join_windows(b, &w, "Add", pad_spatial(b, x, padding.total, 0));
    Value *plane = concat(b, 0, VALUES(INTS(b, 1, 1), sizes_of(b, x, 2, INT64_MAX)));
    Value *ones = EMIT(b, "Expand", scalar_like(b, x, 1), plane);
    ones = pad_spatial(b, ones, padding.stated, attr_int(s, "count_include_pad") != 0);
    Value *counts = join_windows(b, &w, "Add", pad_spatial(b, ones, padding.overhang, counts_overhang(s)));
    return cast_to(b, EMIT(b, "Div", sums, counts), input_element(s, 0));
}

static Value *powers_of(Builder *b, Site *s) {
    Value *x = as_real(b, input_value(s, 0));
    return EMIT(b, "Pow", EMIT(b, "Abs", x), scalar_like(b, x, exponent_of(s)));
}

static Value *root_of(Builder *b, Site *s, Value *sums) {
    if (exponent_of(s) == 0)
        return refuse(b, "there is no norm for p=0");
    return cast_to(b, EMIT(b, "Pow", sums, scalar_like(b, sums, 1 / exponent_of(s))), input_element(s, 0));
}

static Value *lower_lp_pool(Builder *b, Site *s) {
    Window w = known_window(b, s);
    Padding padding;
    if (!read_padding(b, &w, &padding))
        return NULL;
    return root_of(b, s, join_windows(b, &w, "Add", pad_spatial(b, powers_of(b, s), padding.total, 0)));
}

static Value *lower_global_lp_pool(Builder *b, Site *s) {
    Ints axes = axis_range(b, 2, rank_of(b, input_value(s, 0)));
    return root_of(b, s, reduce(b, "ReduceSum", powers_of(b, s), axes, true));
}

static const OpDef rows[] = {
    {"AveragePool", .lower = lower_average_pool},
    {"AveragePool", .since = 10, .down = without_ceil_mode},
    {"AveragePool", .since = 19, .up = with_same_divisor, .down = with_same_divisor},
    {"AveragePool", .since = 22, .down = without_window_in_padding},
    {"GlobalLpPool", .lower = lower_global_lp_pool},
    {"GlobalLpPool", .since = 2, .up = with_whole_exponent},
    {"LpPool", .lower = lower_lp_pool},
    {"LpPool", .since = 2, .up = with_whole_exponent},
    {"LpPool", .since = 18, .down = with_plain_window},
    {"LpPool", .since = 22, .down = without_window_in_padding},
    {"MaxPool", .widening = WIDEN_ALL, .lower = lower_max_pool},
    {"MaxPool", .since = 8, .down = without_storage_order},
    {"MaxPool", .since = 10, .down = with_plain_window},
    {"MaxPool", .since = 22, .down = without_window_in_padding},
};

const Family pool_opsets = FAMILY(ONNX_DOMAIN, rows);
