// Views and expansions, whose target shapes hold the old size.
#include "mapping/axes/rebuild.h"

// As few sizes as can be are computed: a 0 copies one, and a -1 follows from the others.
static Value *reshape_to(Builder *b, Value *x, Shape shape) {
    Dim target[MAX_RANK];
    int symbolic = 0, open = -1;
    for (int axis = 0; axis < shape.rank; axis++)
        symbolic += !dim_is_constant(shape.dims[axis]);
    for (int axis = 0; axis < shape.rank; axis++) {
        Dim size = shape.dims[axis];
        bool copies = symbolic > 1 && !dim_is_constant(size) && dim_same(size, shape_dim(value_shape(b, x), axis));
        target[axis] = copies ? dim_of(0) : size;
        if (!dim_is_constant(target[axis]) && (open < 0 || can_emit_size(b, target[open])))
            open = axis;
    }
    if (open >= 0)
        target[open] = dim_of(-1);
    return EMIT(b, "Reshape", x, emit_sizes(b, (Dims){target, (size_t)shape.rank}));
}

// Whether the node leaves the axes as they are, up to the last one that is followed.
static bool keeps_leading_axes(const Builder *b, const Site *s) {
    AxisSet axes = followed_axes(b, input_value(s, 0));
    int count = MAX_RANK - __builtin_clzll(axes);
    return shape_same(shape_slice(input_shape(s, 0), 0, count), shape_slice(output_shape(s, 0), 0, count));
}

static AxisSet open_axes(const Site *s) {
    Dims target = {0};
    AxisSet open = 0;
    if (setting_dims(s, "shape", &target) == KNOWN)
        for (size_t axis = 0; axis < target.count && axis < MAX_RANK; axis++)
            open |= dim_is(target.items[axis], -1) ? AXIS_BIT(axis) : 0;
    return open;
}

static Value *follow_view(Builder *b, Site *s) {
    Value *x = input_value(s, 0), *target = input_value(s, input_named(s, "shape"));
    if (!followed_axes(b, x))
        return refuse(b, "takes its shape from a list whose length is followed");
    AxisSet open = open_axes(s);
    Shape shape = place_axes(b, followed_axes(b, s->node->outputs.items[0]) & ~open, open);
    if (shape.ranked)
        return shape_same(shape, output_shape(s, 0)) ? NULL : reshape_to(b, x, shape);
    // A target that the model computes from the size says itself how the axis is split.
    if (!keeps_leading_axes(b, s) && (has_rows(b, x) || (target && is_fixed(b, target))))
        return refuse(b, "splits that axis of '%s', and nothing shows which part should grow", x->name);
    vouch(b);
    return NULL;
}

// The rank would have to change with the size.
static Value *follow_squeeze(Builder *b, Site *s) {
    Shape x = input_shape(s, 0);
    Ints axes = {0};
    Presence listed = setting_ints(s, "axes", &axes);
    AxisSet removed = listed == KNOWN && axes.count ? 0 : EVERY_AXIS;
    EACH (axis, axes)
        removed |= bit_of_axis(s, 0, *axis);
    for (int axis = 0; axis < x.rank; axis++)
        if (removed >> axis & 1 && is_followed(b, x.dims[axis]) && dim_is(old_size(b, x.dims[axis]), 1))
            return refuse(b, "removes that axis of '%s'", input_value(s, 0)->name);
    return follow_view(b, s);
}

// Where the data has the size, a 1 in the target leaves it as it is.
static Value *follow_expand(Builder *b, Site *s) {
    Dims target;
    if (!input_dims(s, 1, &target) || target.count > MAX_RANK)
        return NULL;
    Dim sizes[MAX_RANK];
    bool holds_size = false;
    for (size_t i = 0; i < target.count; i++) {
        Dim own = shape_dim(input_shape(s, 0), (int64_t)i - (int64_t)target.count);
        bool is_baked = !dim_is(target.items[i], 1) && is_baked_size(b, target.items[i], own);
        sizes[i] = is_baked ? dim_of(1) : target.items[i];
        holds_size |= is_baked;
    }
    return holds_size ? EMIT(b, "Expand", input_value(s, 0), emit_sizes(b, (Dims){sizes, target.count})) : NULL;
}

static const OpDef rows[] = {
    {"DepthToSpace", AXES(first_axis, ANY_LENGTH)}, {"Expand", AXES(every_axis, .follow = follow_expand)},
    {"Flatten", AXES(.follow = follow_view)},       {"Reshape", AXES(.follow = follow_view)},
    {"SpaceToDepth", AXES(first_axis, ANY_LENGTH)}, {"Squeeze", AXES(.follow = follow_squeeze)},
    {"Tile", AXES(unchanged_axes, ANY_LENGTH)},     {"Transpose", AXES(every_axis)},
    {"Unsqueeze", AXES(.follow = follow_view)},
};

const Family reshape_axes = FAMILY(ONNX_DOMAIN, rows);
