#include "mapping/opsets/emit.h"

Value *without_consumed_inputs(Builder *b, Site *s) {
    (void)s;
    drop_attr(b, "consumed_inputs");
    return NULL;
}

Value *with_positive_axes(Builder *b, Site *s) {
    if (attr_int(s, "axis") < 0)
        set_attr(b, INT_ATTR("axis", positive_axis(b, attr_int(s, "axis"), input_shape(s, 0))));
    Ints axes = attr_ints(s, "axes");
    int64_t *positive = NEW_ARRAY(b->arena, int64_t, axes.count);
    for (size_t i = 0; i < axes.count; i++)
        positive[i] = positive_axis(b, axes.items[i], input_shape(s, 0));
    if (axes.count && memcmp(positive, axes.items, axes.count * sizeof *positive) != 0)
        set_attr(b, INTS_ATTR("axes", ((Ints){positive, axes.count})));
    return NULL;
}

Ints axis_range(Builder *b, int64_t start, int64_t end) {
    size_t count = end > start && start >= -MAX_RANK && end <= 2 * MAX_RANK ? (size_t)(end - start) : 0;
    int64_t *axes = NEW_ARRAY(b->arena, int64_t, count);
    for (size_t i = 0; i < count; i++)
        axes[i] = start + (int64_t)i;
    return (Ints){axes, count};
}

int64_t positive_axis(Builder *b, int64_t axis, Shape shape) {
    if (axis >= 0 || (shape.ranked && axis >= -shape.rank))
        return axis < 0 ? axis + shape.rank : axis;
    refuse(b, "it has a negative axis, and the rank that this counts from is not known");
    return 0;
}

int rank_of(Builder *b, const Value *value) {
    if (!value_shape(b, value).ranked)
        refuse(b, "the rank of '%s' is not known", value ? value->name : "");
    return value_shape(b, value).rank;
}

Value *scalar_like(Builder *b, const Value *like, double number) {
    return const_scalar(b, value_element(b, like), number);
}

Value *unsqueeze(Builder *b, Value *x, Ints axes) {
    return axes.count ? EMIT(b, "Unsqueeze", x, const_ints(b, axes)) : x;
}

Value *squeeze(Builder *b, Value *x, Ints axes) {
    return axes.count ? EMIT(b, "Squeeze", x, const_ints(b, axes)) : x;
}

Value *as_scalar(Builder *b, Value *x) {
    Shape shape = value_shape(b, x);
    return shape.ranked ? squeeze(b, x, axis_range(b, 0, shape.rank)) : EMIT(b, "Reshape", x, const_ints(b, (Ints){0}));
}

Value *reduce(Builder *b, const char *op_type, Value *x, Ints axes, bool keep_dims) {
    if (!axes.count)
        return x;
    // ONNX Runtime skips the negative axes of an empty tensor.
    int64_t *positive = NEW_ARRAY(b->arena, int64_t, axes.count);
    for (size_t i = 0; i < axes.count; i++)
        positive[i] = axes.items[i] + (axes.items[i] < 0 ? value_shape(b, x).rank : 0);
    return EMIT_WITH(b, op_type, ATTRS(INT_ATTR("keepdims", keep_dims)), x,
                     const_ints(b, (Ints){positive, axes.count}));
}

Value *transpose(Builder *b, Value *x, Ints perm) {
    for (size_t i = 0; i < perm.count; i++)
        if (perm.items[i] != (int64_t)i)
            return EMIT_WITH(b, "Transpose", ATTRS(INTS_ATTR("perm", perm)), x);
    return x;
}

Value *concat(Builder *b, int64_t axis, Values parts) {
    return parts.count == 1 ? parts.items[0]
                            : emit(b, (NodeSpec){"Concat", parts, ATTRS(INT_ATTR("axis", axis))}).items[0];
}

Value *slice(Builder *b, Value *x, int64_t axis, int64_t start, int64_t end) {
    return EMIT(b, "Slice", x, INTS(b, start), INTS(b, end), INTS(b, axis));
}

Values split_into(Builder *b, Value *x, int64_t axis, Ints sizes) {
    return emit(b, (NodeSpec){"Split", VALUES(x, const_ints(b, sizes)), ATTRS(INT_ATTR("axis", axis)), sizes.count});
}

Value *sizes_of(Builder *b, Value *x, int64_t start, int64_t end) {
    Value *all = EMIT(b, "Shape", x);
    return !start && end == INT64_MAX ? all : slice(b, all, 0, start, end);
}

Value *size_of(Builder *b, Value *x, int64_t axis) {
    return squeeze(b, sizes_of(b, x, axis, axis == -1 ? INT64_MAX : axis + 1), INT_LIST(0));
}

Value *count_up_to(Builder *b, Value *count) {
    return EMIT(b, "Range", const_int(b, 0), count, const_int(b, 1));
}

Value *reshape(Builder *b, Value *x, Values parts) {
    return EMIT(b, "Reshape", x, concat(b, 0, parts));
}

Value *reshape_literally(Builder *b, Value *x, Value *sizes) {
    if (dim_proves(shape_elements(value_shape(b, x)), GREATER, dim_of(0)))
        return EMIT(b, "Reshape", x, sizes);
    return EMIT_WITH(b, "Reshape", ATTRS(INT_ATTR("allowzero", 1)), x, sizes);
}

Value *reshape_like(Builder *b, Value *x, Value *like) {
    return reshape_literally(b, x, EMIT(b, "Shape", like));
}

Value *stored_if_known(Builder *b, Value *value) {
    Value *stored = computed_constant(b, value);
    return stored ? stored : value;
}
