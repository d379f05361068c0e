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

static Value *transpose_rows(Builder *b, Value *x, const RowMove *move) {
    Shape to = move->shape;
    Dim rows = to.dims[move->axis];
    if (!dim_is(move->outer, 1))
        x = transpose(b, reshape_to(b, x, SHAPE(b->arena, move->outer, rows, move->inner)), INT_LIST(1, 0, 2));
    Shape others = shape_concat(b->arena, shape_slice(to, 0, move->axis), shape_slice(to, move->axis + 1, to.rank));
    Shape rows_first = shape_concat(b->arena, SHAPE(b->arena, rows), others);
    int64_t perm[MAX_RANK];
    for (int axis = 0; axis < to.rank; axis++)
        perm[axis] = axis == move->axis ? 0 : axis + (axis < move->axis);
    x = shape_same(value_shape(b, x), rows_first) ? x : reshape_to(b, x, rows_first);
    return transpose(b, x, (Ints){perm, (size_t)to.rank});
}

// Without a target, a view that is given merged rows names no place for them.
static AxisSet stated_axes(const Builder *b, const Site *s) {
    const Value *x = input_value(s, 0);
    bool is_merged = has_rows(b, x) && !dim_is(row_length(b, x), 1);
    return is_merged && !has_input(s, input_named(s, "shape")) ? 0 : followed_axes(b, s->node->outputs.items[0]);
}

static Value *follow_view(Builder *b, Site *s) {
    Value *x = input_value(s, 0), *target = input_value(s, input_named(s, "shape"));
    AxisSet open = open_axes(s);
    RowMove move;
    if (!followed_axes(b, x))
        return NULL;
    if (move_rows(b, open, &move))
        return transpose_rows(b, x, &move);
    Shape shape = place_axes(b, stated_axes(b, s) & ~open, open);
    if (shape.ranked)
        return shape_same(shape, output_shape(s, 0)) ? NULL : reshape_to(b, x, shape);
    // A target that the model computes from the size says itself how the axis is split.
    if (!keeps_leading_axes(b, s) && (has_rows(b, x) || (target && is_fixed(b, target))))
        return dim_is_known(shape_elements(old_shape(b, s->node->outputs.items[0])))
                   ? refuse(b, "it splits that axis of '%s', and nothing shows which part should grow", x->name)
                   : refuse(b, "its shape is not known before the model runs");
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
            return refuse(b, "it removes that axis of '%s'", input_value(s, 0)->name);
    return follow_view(b, s);
}

// Where the data has the size, a 1 in the target leaves it as it is. Where the target has it, the data can do with one
// slice.
static Value *follow_expand(Builder *b, Site *s) {
    Dims target;
    if (!input_dims(s, 1, &target) || target.count > MAX_RANK)
        return NULL;
    Value **inputs = inputs_to_edit(b);
    Shape x = input_shape(s, 0);
    Dim sizes[MAX_RANK];
    bool holds_size = false;
    for (size_t i = 0; i < target.count; i++) {
        int axis = x.rank + (int)i - (int)target.count;
        bool is_baked = axis >= 0 && !dim_is(target.items[i], 1) && is_baked_size(b, target.items[i], x.dims[axis]);
        sizes[i] = is_baked ? dim_of(1) : target.items[i];
        holds_size |= is_baked;
        inputs[0] = axis >= 0 ? narrowed(b, inputs[0], axis, target.items[i]) : inputs[0];
    }
    inputs[1] = holds_size ? emit_sizes(b, (Dims){sizes, target.count}) : inputs[1];
    return with_inputs(b, inputs);
}

static const OpDef rows[] = {
    {"DepthToSpace", AXES(first_axis, ANY_LENGTH)}, {"Expand", AXES(every_axis, .follow = follow_expand)},
    {"Flatten", AXES(.follow = follow_view)},       {"Reshape", AXES(.follow = follow_view)},
    {"SpaceToDepth", AXES(first_axis, ANY_LENGTH)}, {"Squeeze", AXES(.follow = follow_squeeze)},
    {"Tile", AXES(unchanged_axes, ANY_LENGTH)},     {"Transpose", AXES(every_axis)},
    {"Unsqueeze", AXES(.follow = follow_view)},
};

const Family reshape_axes = FAMILY(ONNX_DOMAIN, rows);
