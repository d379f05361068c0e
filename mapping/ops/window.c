#include "mapping/ops/window.h"

#include <inttypes.h>

Shape listed_sizes(Site *s, size_t index, int64_t least) {
    input_of_ranks(s, index, 1, 1);
    Dims sizes;
    if (!input_dims(s, index, &sizes))
        return UNKNOWN_SHAPE;
    EACH (size, sizes)
        if (!demand(s, *size, AT_LEAST, dim_of(least)))
            fail_input(s, index, RULE_SHAPE_OPERAND, text(s->arena, "list only sizes of %" PRId64 " or more", least),
                       "%s has the size %s in %s", s->node->op_type, dim_text(s->arena, *size), input_label(s, index));
    return shape_of(s->arena, sizes.items, sizes.count);
}

// Only ConvTranspose takes an empty list for none, and not for its pads.
static bool is_stated(const Site *s, const char *name) {
    bool may_be_empty =
        starts_with(s->node->op_type, "ConvTranspose") && !same_text(name, "pads") && !same_text(name, "kernel_shape");
    return attr_ints(s, name).count || (has_attr(s, name) && !may_be_empty && input_shape(s, 0).ranked);
}

// A list with `per_axis` values for each spatial axis. Gives `otherwise` for each if it is absent or faulty.
static Ints axis_values(Site *s, const char *name, int rank, int per_axis, int64_t least, int64_t otherwise) {
    Ints stated = attr_ints(s, name);
    size_t count = (size_t)rank * (size_t)per_axis;
    if (is_stated(s, name) && stated.count != count)
        fail(s, RULE_ATTRIBUTE_VALUE,
             per_axis == 1 ? "give one value for each axis but those of the batch and the channels"
                           : "give the start of each spatial axis, then the end of each",
             "%s has %s=%s, but needs %s for its %d-D window", s->node->op_type, name, ints_text(s->arena, stated),
             counted(s->arena, count, "value"), rank);
    EACH (value, stated)
        if (*value < least)
            fail(s, RULE_ATTRIBUTE_VALUE, text(s->arena, "use values of %" PRId64 " or more", least),
                 "%s cannot have %s=%s", s->node->op_type, name, ints_text(s->arena, stated));
    if (stated.count && !s->failed)
        return stated;
    int64_t *values = NEW_ARRAY(s->arena, int64_t, count);
    for (size_t i = 0; i < count; i++)
        values[i] = otherwise;
    return (Ints){values, count};
}

static size_t weights_input(const Site *s) {
    size_t index = input_named(s, "W");
    return index == SIZE_MAX ? input_named(s, "w") : index;
}

static Shape spatial_part(Shape shape, bool channels_last) {
    return channels_last ? shape_slice(shape, 1, shape.rank - 1) : shape_slice(shape, 2, shape.rank);
}

static void read_weights(Site *s, Window *w, size_t index) {
    bool depth_last = same_text(s->node->op_type, "NhwcConv");
    Shape weights = input_of_rank(s, index, w->rank + 2);
    w->filters = shape_dim(weights, 0);
    w->filter_depth = shape_dim(weights, depth_last ? -1 : 1);
    for (int axis = 0; axis < w->rank; axis++) {
        Dim size = expect_dim(s, index, axis + (depth_last ? 1 : 2), w->kernel.dims[axis], "kernel_shape");
        if (dim_is(size, 0))
            fail_input(s, index, RULE_SHAPE_MISMATCH, "give the kernel a size of 1 or more on every axis",
                       "%s has an empty kernel in %s", s->node->op_type, input_label(s, index));
        w->kernel = shape_with(s->arena, w->kernel, axis, size);
    }
}

static void read_data_and_kernel(Site *s, Window *w) {
    size_t weights = weights_input(s);
    Ints stated = attr_ints(s, "kernel_shape");
    Shape x = input_of_ranks(s, 0, 3, MAX_RANK);
    if (!x.ranked && input_of_ranks(s, weights, 3, MAX_RANK).ranked)
        x = shape_of_rank(s->arena, (size_t)input_shape(s, weights).rank);
    if (!x.ranked && stated.count)
        x = shape_of_rank(s->arena, stated.count + 2);
    if (!x.ranked)
        return;
    w->rank = x.rank - 2;
    w->batch = x.dims[0];
    w->channels = shape_dim(x, w->channels_last ? -1 : 1);
    w->input = spatial_part(x, w->channels_last);
    // Where the weights and kernel_shape agree on the rank, the data is at fault.
    if (stated.count + 2 == (size_t)input_shape(s, weights).rank)
        input_of_rank(s, 0, input_shape(s, weights).rank);
    if (weights == SIZE_MAX && has_attr(s, "kernel_shape") && !stated.count)
        fail(s, RULE_ATTRIBUTE_VALUE, "give one size for each spatial axis", "%s has an empty kernel_shape",
             s->node->op_type);
    w->kernel = is_stated(s, "kernel_shape") ? shape_of_ints(s->arena, axis_values(s, "kernel_shape", w->rank, 1, 1, 1))
                                             : shape_of_rank(s->arena, (size_t)w->rank);
    if (has_input(s, weights))
        read_weights(s, w, weights);
}

static void read_image_and_block(Site *s, Window *w) {
    w->batch = shape_dim(input_shape(s, 0), 0);
    w->input = listed_sizes(s, 1, 0);
    w->kernel = listed_sizes(s, 2, 1);
    expect_dim(s, 2, 0, shape_dim(input_shape(s, 1), 0), "the length of image_shape");
    w->rank = w->input.ranked ? w->input.rank : w->kernel.rank;
    if (w->input.rank != w->rank)
        w->input = shape_of_rank(s->arena, (size_t)w->rank);
    if (w->kernel.rank != w->rank)
        w->kernel = shape_of_rank(s->arena, (size_t)w->rank);
}

Dim window_span(const Window *window, int axis) {
    return dim_plus(dim_times(dim_plus(window->kernel.dims[axis], -1), window->dilations.items[axis]), 1);
}

// One spatial axis, as far as it is worked out.
typedef struct {
    Dim begin, end, output;
} Extent;

static bool pads_to_same(const Window *w) {
    return w->auto_pad == PAD_SAME_UPPER || w->auto_pad == PAD_SAME_LOWER;
}

static Extent share_padding(const Window *w, Dim total, Dim output) {
    Dim begin = dim_div(dim_plus(dim_max(total, dim_of(0)), w->auto_pad != PAD_SAME_UPPER), dim_of(2));
    return (Extent){begin, dim_sub(total, begin), output};
}

static Extent slide_same(const Window *w, int axis) {
    Dim size = w->input.dims[axis], stride = dim_of(w->strides.items[axis]);
    Dim last_step = dim_is(stride, 1) ? stride : dim_plus(dim_mod(dim_plus(size, -1), stride), 1);
    return share_padding(w, dim_max(dim_sub(window_span(w, axis), last_step), dim_of(0)), dim_ceil_div(size, stride));
}

static Extent slide(Site *s, const Window *w, int axis, Extent extent) {
    int64_t stride = w->strides.items[axis];
    Dim span = window_span(w, axis), padded = dim_add(w->input.dims[axis], dim_add(extent.begin, extent.end));
    Dim room = dim_sub(padded, span);
    bool is_pool = has_attr(s, "kernel_shape") && weights_input(s) == SIZE_MAX;
    // The last window may overhang, but must start before the end padding.
    if (w->ceil_mode)
        room = dim_add(room, dim_min(dim_of(stride - 1), dim_plus(dim_max(dim_sub(span, extent.end), dim_of(0)), -1)));
    // Pools divide towards zero, so a lone window that overhangs by less than a stride runs.
    else if (is_pool && dim_is_constant(room) && room.value < 0 && room.value > -stride)
        room = dim_of(0);
    if (!demand(s, room, AT_LEAST, dim_of(0)))
        fail_input(s, 0, RULE_SHAPE_MISMATCH, "give it a larger input, more padding or a smaller kernel",
                   "%s has a window of %s on spatial axis %d, where the size is only %s with padding", s->node->op_type,
                   dim_text(s->arena, span), axis, dim_text(s->arena, padded));
    extent.output = dim_plus(dim_div(room, dim_of(stride)), 1);
    return extent;
}

// `wanted` is the output size that the node states, or NULL.
static Extent spread(Site *s, const Window *w, int axis, Extent extent, const Dim *wanted) {
    int64_t stride = w->strides.items[axis], extra = w->output_padding.items[axis];
    if (extra >= stride && extra >= w->dilations.items[axis])
        fail(s, RULE_ATTRIBUTE_VALUE, "keep output_padding below the stride or the dilation of its axis",
             "%s has output_padding=%s with strides=%s", s->node->op_type, ints_text(s->arena, w->output_padding),
             ints_text(s->arena, w->strides));
    Dim surplus = dim_plus(dim_plus(window_span(w, axis), extra), -stride);
    Dim full = dim_add(dim_times(w->input.dims[axis], stride), surplus);
    if (wanted)
        return share_padding(w, dim_sub(full, *wanted), *wanted);
    if (pads_to_same(w))
        extent = share_padding(w, dim_max(surplus, dim_of(0)), UNKNOWN_DIM);
    extent.output = dim_sub(full, dim_add(extent.begin, extent.end));
    if (!demand(s, extent.output, AT_LEAST, dim_of(1)))
        fail_input(s, 0, RULE_SHAPE_MISMATCH, "give it a larger input or smaller pads",
                   "%s would give a size of %s on spatial axis %d", s->node->op_type, dim_text(s->arena, extent.output),
                   axis);
    return extent;
}

// The spatial sizes that output_shape asks for: ConvTranspose's attribute, or MaxUnpool's input.
static Shape stated_output(Site *s, const Window *w) {
    size_t index = input_named(s, "output_shape");
    if (has_input(s, index)) {
        Shape sizes = listed_sizes(s, index, 0);
        expect_dim(s, index, 0, dim_of(w->rank + 2), "the rank of X");
        expect_dim(s, 0, 0, shape_dim(sizes, 0), "output_shape");
        expect_dim(s, 0, 1, shape_dim(sizes, 1), "output_shape");
        return sizes.rank == w->rank + 2 ? spatial_part(sizes, false) : shape_of_rank(s->arena, (size_t)w->rank);
    }
    Ints sizes = attr_ints(s, "output_shape");
    // Runtimes also take it with the batch and the channels in front.
    if (sizes.count == (size_t)w->rank + 2)
        return spatial_part(shape_of_ints(s->arena, sizes), false);
    return sizes.count ? shape_of_ints(s->arena, axis_values(s, "output_shape", w->rank, 1, 1, 1)) : UNKNOWN_SHAPE;
}

// The padding of an axis as the node states it: in an attribute, or in the input Pads.
static Extent stated_padding(Site *s, const Window *w, Ints pads, int axis) {
    size_t index = input_named(s, "Pads");
    if (w->auto_pad)
        return (Extent){dim_of(0), dim_of(0), UNKNOWN_DIM};
    if (!has_input(s, index))
        return (Extent){dim_of(pads.items[axis]), dim_of(pads.items[axis + w->rank]), UNKNOWN_DIM};
    expect_shape(s, index, SHAPE(s->arena, dim_of((int64_t)pads.count)), "both ends of each spatial axis");
    Shape given = listed_sizes(s, index, 0);
    return (Extent){shape_dim(given, axis), shape_dim(given, axis + w->rank), UNKNOWN_DIM};
}

// Pools run with both, and go by auto_pad. Pads of 0 are the default, and say nothing.
static void report_two_paddings(Site *s, Ints pads) {
    bool is_pool = weights_input(s) == SIZE_MAX, pads_any = false;
    EACH (pad, pads)
        pads_any |= *pad != 0;
    if (is_pool || !pads_any)
        mark_needless(s, is_pool ? RULE_ATTRIBUTE_IGNORED : RULE_ATTRIBUTE_VALUE, "pads");
    const char *stated = ints_text(s->arena, pads), *automatic = attr_string(s, "auto_pad");
    if (is_pool)
        warn(s, RULE_ATTRIBUTE_IGNORED, "remove one of the two", "%s has pads=%s, which auto_pad=%s overrides",
             s->node->op_type, stated, automatic);
    else
        fail(s, RULE_ATTRIBUTE_VALUE, "remove one of the two", "%s cannot have both pads=%s and auto_pad=%s",
             s->node->op_type, stated, automatic);
}

static void place_window(Site *s, Window *w) {
    size_t rank = (size_t)w->rank;
    Ints pads = axis_values(s, "pads", w->rank, 2, 0, 0);
    Shape wanted = stated_output(s, w);
    if (w->auto_pad && has_attr(s, "pads"))
        report_two_paddings(s, pads);
    Dim begins[MAX_RANK], ends[MAX_RANK], outputs[MAX_RANK];
    for (int axis = 0; axis < w->rank; axis++) {
        Extent extent = stated_padding(s, w, pads, axis);
        if (w->transposed)
            extent = spread(s, w, axis, extent, wanted.ranked ? &wanted.dims[axis] : NULL);
        else
            extent = pads_to_same(w) ? slide_same(w, axis) : slide(s, w, axis, extent);
        begins[axis] = extent.begin;
        ends[axis] = extent.end;
        outputs[axis] = extent.output;
    }
    w->pads_begin = shape_of(s->arena, begins, rank);
    w->pads_end = shape_of(s->arena, ends, rank);
    w->output = shape_of(s->arena, outputs, rank);
}

Window read_window(Site *s) {
    const char *name = s->node->op_type;
    Window w = {.channels_last = starts_with(name, "Nhwc") || attr_int(s, "channels_last"),
                .transposed = starts_with(name, "ConvTranspose") || same_text(name, "MaxUnpool"),
                .ceil_mode = attr_in_range(s, "ceil_mode", 0, 1)};
    w.batch = w.channels = w.filters = w.filter_depth = UNKNOWN_DIM;
    if (!attr_is(s, "auto_pad", ""))
        w.auto_pad = (AutoPad)attr_choice(s, "auto_pad", "NOTSET VALID SAME_UPPER SAME_LOWER");
    Window blank = w;
    if (input_named(s, "block_shape") == SIZE_MAX)
        read_data_and_kernel(s, &w);
    else
        read_image_and_block(s, &w);
    if (!w.rank || s->failed)
        return blank;
    w.strides = axis_values(s, "strides", w.rank, 1, 1, 1);
    w.dilations = axis_values(s, "dilations", w.rank, 1, 1, 1);
    w.output_padding = axis_values(s, "output_padding", w.rank, 1, 0, 0);
    place_window(s, &w);
    return s->failed ? blank : w;
}

Shape window_result(Site *s, const Window *window, Dim channels) {
    if (!window->rank)
        return UNKNOWN_SHAPE;
    if (!window->channels_last)
        return shape_concat(s->arena, SHAPE(s->arena, window->batch, channels), window->output);
    return shape_concat(s->arena, shape_concat(s->arena, SHAPE(s->arena, window->batch), window->output),
                        SHAPE(s->arena, channels));
}
