// Cutting and joining along other axes, and bounds that hold the old size.
#include "mapping/axes/rebuild.h"

// A part that does not depend on the input, such as a class token, was expanded to the old size.
static Value *widen_parts(Builder *b, Site *s) {
    Value **parts = inputs_to_edit(b);
    AxisSet done = ~except_axis(s, 0);
    for (size_t i = 0; i < input_count(s); i++) {
        Shape shape = input_shape(s, i);
        for (int axis = 0; axis < shape.rank; axis++) {
            if (done >> axis & 1 || !is_followed(b, shape.dims[axis]))
                continue;
            done |= AXIS_BIT(axis);
            for (size_t part = 0; part < input_count(s); part++)
                parts[part] = widened(b, parts[part], axis, shape.dims[axis]);
        }
    }
    return with_inputs(b, parts);
}

typedef struct {
    Dims starts, ends;
    Ints axes, steps;
} Bounds;

// With the axes counted from 0, and a step for each.
static bool read_bounds(const Site *s, Bounds *bounds) {
    Ints axes = {0}, steps = {0};
    int rank = input_shape(s, 0).rank;
    if (setting_dims(s, "starts", &bounds->starts) != KNOWN || setting_dims(s, "ends", &bounds->ends) != KNOWN ||
        setting_ints(s, "axes", &axes) == DYNAMIC || setting_ints(s, "steps", &steps) == DYNAMIC ||
        bounds->starts.count > (size_t)rank)
        return false;
    size_t count = bounds->starts.count;
    int64_t *all_axes = NEW_ARRAY(s->arena, int64_t, count), *all_steps = NEW_ARRAY(s->arena, int64_t, count);
    for (size_t i = 0; i < count; i++) {
        all_axes[i] = axes.count ? (axes.items[i] + rank) % rank : (int64_t)i;
        all_steps[i] = steps.count ? steps.items[i] : 1;
    }
    bounds->axes = (Ints){all_axes, count};
    bounds->steps = (Ints){all_steps, count};
    return true;
}

// No tensor is that long, so exporters mean the end by it.
static bool is_endless(Dim bound) {
    return dim_is_constant(bound) && bound.value >= INT32_MAX;
}

static AxisSet uncut_axes(const Site *s, size_t input) {
    Bounds bounds;
    if (input || !read_bounds(s, &bounds))
        return 0;
    AxisSet cut = 0;
    for (size_t i = 0; i < bounds.axes.count; i++) {
        Dim end = bounds.ends.items[i];
        bool is_whole = bounds.steps.items[i] == 1 && dim_is(bounds.starts.items[i], 0) &&
                        (is_endless(end) || dim_same(end, shape_dim(input_shape(s, 0), bounds.axes.items[i])));
        cut |= is_whole ? 0 : AXIS_BIT(bounds.axes.items[i]);
    }
    return ~cut;
}

// Bounds that leave out the first element, or keep only that, or count from the end, hold at any size.
static bool is_position(Dim bound) {
    return dim_is_constant(bound) && bound.value > 1 && !is_endless(bound);
}

// A bound of 1 on an axis of size 1 may mean the first element, or all. It means all in a node that is there to cut
// another axis, as converters from TensorFlow write it.
static bool means_whole_axis(const Builder *b, const Site *s, const Bounds *bounds, size_t i) {
    Dim old = old_size(b, shape_dim(input_shape(s, 0), bounds->axes.items[i]));
    bool cuts_another = !shape_same(old_shape(b, input_value(s, 0)), old_shape(b, s->node->outputs.items[0]));
    return bounds->steps.items[i] == 1 && dim_is(bounds->starts.items[i], 0) && dim_same(bounds->ends.items[i], old) &&
           (!dim_is(old, 1) || cuts_another);
}

static Value *follow_slice(Builder *b, Site *s) {
    Bounds bounds;
    if (!followed_axes(b, input_value(s, 0)))
        return NULL;
    if (!read_bounds(s, &bounds))
        return refuse(b, "it has bounds that are not known before the model runs");
    Dim *ends = COPY_ARRAY(b->arena, Dim, bounds.ends.items, bounds.ends.count);
    bool holds_size = false;
    for (size_t i = 0; i < bounds.axes.count; i++) {
        if (!is_followed(b, shape_dim(input_shape(s, 0), bounds.axes.items[i])))
            continue;
        if (means_whole_axis(b, s, &bounds, i)) {
            ends[i] = dim_of(INT64_MAX);
            holds_size = true;
        } else if (is_position(bounds.starts.items[i]) || is_position(ends[i]))
            return refuse(b, "it cuts that axis at fixed positions, which may have followed from the old size");
    }
    if (!holds_size)
        return NULL;
    return EMIT(b, "Slice", input_value(s, 0), emit_sizes(b, bounds.starts),
                emit_sizes(b, (Dims){ends, bounds.ends.count}), const_ints(b, bounds.axes),
                const_ints(b, bounds.steps));
}

static AxisSet matrices_apart(const Site *s, size_t input) {
    return input ? 0 : ~(bit_of_axis(s, 0, -1) | bit_of_axis(s, 0, -2));
}

static const OpDef rows[] = {
    {"Concat", AXES(except_axis_of_all, ANY_LENGTH, widen_parts)},
    {"Slice", AXES(uncut_axes, ANY_LENGTH, follow_slice)},
    {"Split", AXES(except_axis)},
    {"Trilu", AXES(matrices_apart, ANY_LENGTH)},
};

const Family slice_axes = FAMILY(ONNX_DOMAIN, rows);
