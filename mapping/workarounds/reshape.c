// Other forms of the operators that change a tensor's shape, for targets.
#include "mapping/workarounds/forms.h"

// A declared shape alone does not settle what sizes or axes are fed.
static bool has_fixed_result(Site *s) {
    Ints ints;
    return is_fixed_and_filled(output_shape(s, 0)) && shape_is_static(input_shape(s, 0)) &&
           (!has_input(s, 1) || input_ints(s, 1, &ints));
}

static Value *as_plain_reshape(Builder *b, Site *s) {
    if (!has_fixed_result(s) || !dim_same(shape_elements(input_shape(s, 0)), shape_elements(output_shape(s, 0))))
        return NULL;
    return reshape_to(b, input_value(s, 0), output_shape(s, 0));
}

static Value *scalar_by_reducing(Builder *b, Site *s) {
    if (!has_fixed_result(s) || output_shape(s, 0).rank)
        return NULL;
    Value *x = input_value(s, 0);
    bool is_truth = input_element(s, 0) == ELEMENT_BOOL;
    x = EMIT_WITH(b, "ReduceSum", ATTRS(INT_ATTR("keepdims", 0)), is_truth ? cast_to(b, x, ELEMENT_FLOAT) : x);
    return cast_to(b, x, output_element(s, 0));
}

// In rising order, each axis is already where the result has it.
static Value *unsqueeze_axis_by_axis(Builder *b, Site *s) {
    Ints axes;
    Shape result = output_shape(s, 0);
    if (setting_ints(s, "axes", &axes) != KNOWN || axes.count < 2 || !result.ranked)
        return NULL;
    Value *x = input_value(s, 0);
    for (int64_t axis = 0; axis < result.rank; axis++)
        EACH (named, axes)
            if (*named == axis || *named == axis - result.rank)
                x = unsqueeze(b, x, INT_LIST(axis));
    return x;
}

static Value *squeeze_axis_by_axis(Builder *b, Site *s) {
    Ints axes;
    Shape shape = input_shape(s, 0);
    if (setting_ints(s, "axes", &axes) != KNOWN || axes.count < 2 || !shape.ranked)
        return NULL;
    Value *x = input_value(s, 0);
    for (int64_t axis = shape.rank; axis--;)
        EACH (named, axes)
            if (*named == axis || *named == axis - shape.rank)
                x = squeeze(b, x, INT_LIST(axis));
    return x;
}

static Value *expand_at_full_rank(Builder *b, Site *s) {
    if (input_shape(s, 0).ranked && input_shape(s, 0).rank < 2 && output_shape(s, 0).rank > 1)
        set_input(b, 0, raised(b, input_value(s, 0), output_shape(s, 0).rank));
    return NULL;
}

static Value *expand_to_a_row(Builder *b, Site *s) {
    if (!has_fixed_result(s) || output_shape(s, 0).rank != 1)
        return NULL;
    return lowered(b, EMIT(b, "Expand", raised(b, input_value(s, 0), 2), INTS(b, 1, output_shape(s, 0).dims[0].value)),
                   0);
}

static Value *transpose_of_a_vector(Builder *b, Site *s) {
    (void)b;
    return input_shape(s, 0).ranked && input_shape(s, 0).rank < 2 ? input_value(s, 0) : NULL;
}

static Value *tile_by_concatenating(Builder *b, Site *s) {
    Ints repeats;
    if (!input_ints(s, 1, &repeats))
        return NULL;
    Value *x = input_value(s, 0), *copies[MAX_CONCATENATED_COPIES];
    for (size_t axis = 0; axis < repeats.count; axis++) {
        int64_t count = repeats.items[axis];
        if (count < 1 || count > MAX_CONCATENATED_COPIES)
            return NULL;
        for (int64_t i = 0; i < count; i++)
            copies[i] = x;
        x = concat(b, (int64_t)axis, (Values){copies, (size_t)count});
    }
    return x;
}

// All that lies from an axis on is repeated as one block.
static Value *tile_by_expanding(Builder *b, Site *s) {
    if (!has_fixed_result(s))
        return NULL;
    Value *x = input_value(s, 0);
    Shape shape = input_shape(s, 0), result = output_shape(s, 0);
    for (int axis = 0; axis < shape.rank; axis++) {
        int64_t count = result.dims[axis].value / shape.dims[axis].value;
        Dim blocks = shape_elements(shape_slice(result, 0, axis));
        Dim length = shape_elements(shape_slice(shape, axis, shape.rank));
        if (count > 1)
            x = EMIT(b, "Expand", reshape_to(b, x, SHAPE(b->arena, blocks, dim_of(1), length)),
                     INTS(b, blocks.value, count, length.value));
    }
    return reshape_to(b, x, result);
}

static const OpDef rows[] = {
    {"Expand", .workarounds = WORKAROUNDS(as_plain_reshape, expand_at_full_rank, expand_to_a_row, apart_from_operands)},
    {"Flatten", .workarounds = WORKAROUNDS(as_plain_reshape)},
    {"Reshape", .workarounds = WORKAROUNDS(as_plain_reshape, scalar_by_reducing)},
    {"Squeeze", .workarounds = WORKAROUNDS(as_plain_reshape, squeeze_axis_by_axis)},
    {"Tile", .workarounds = WORKAROUNDS(tile_by_concatenating, tile_by_expanding)},
    {"Transpose", .workarounds = WORKAROUNDS(transpose_of_a_vector)},
    {"Unsqueeze", .workarounds = WORKAROUNDS(as_plain_reshape, unsqueeze_axis_by_axis)},
};

const Family reshape_workarounds = FAMILY(ONNX_DOMAIN, rows);
