// Other forms of the operators that read and write at indices, for targets.
#include "mapping/opsets/indexing.h"
#include "mapping/workarounds/forms.h"

// An index is valid only within its axis, so it fits if the axis does.
static bool indices_fit_int32(const Site *s) {
    Ints indices;
    if (!input_ints(s, 1, &indices))
        return fits_int32(shape_dim(input_shape(s, 0), attr_int(s, "axis")));
    EACH (index, indices)
        if (*index < INT32_MIN || *index > INT32_MAX)
            return false;
    return true;
}

static Value *with_int32_indices(Builder *b, Site *s) {
    if (input_element(s, 1) != ELEMENT_INT64 || !indices_fit_int32(s))
        return NULL;
    set_input(b, 1, stored_if_known(b, cast_to(b, input_value(s, 1), ELEMENT_INT32)));
    return NULL;
}

// A vector of data becomes a column, and computed indices a row.
static Value *gather_on_matrices(Builder *b, Site *s) {
    int64_t axis;
    Value *data = input_value(s, 0), *indices = input_value(s, 1);
    Shape shape = input_shape(s, 0), result = output_shape(s, 0);
    if (!is_fixed_and_filled(shape) || !is_fixed_and_filled(result) || !axis_from_front(s, attr_int(s, "axis"), &axis))
        return NULL;
    if (shape.rank == 1)
        set_input(b, 0, reshape_to(b, data, SHAPE(b->arena, shape.dims[0], dim_of(1))));
    if (input_shape(s, 1).rank < 2)
        set_input(b, 1, raised(b, indices, 2));
    if (!b->edited)
        return NULL;
    set_attr(b, INT_ATTR("axis", axis));
    return reshape_to(b, emit_step(b).items[0], result);
}

// The same for indices of any sizes.
static Value *gather_from_a_column(Builder *b, Site *s) {
    if (input_shape(s, 0).rank != 1 || input_shape(s, 1).rank < 2 || shape_is_static(output_shape(s, 0)))
        return NULL;
    set_input(b, 0, stored_if_known(b, unsqueeze(b, input_value(s, 0), INT_LIST(1))));
    set_attr(b, INT_ATTR("axis", 0));
    int64_t copied[MAX_RANK] = {0};
    return EMIT(b, "Reshape", emit_step(b).items[0], const_ints(b, (Ints){copied, (size_t)input_shape(s, 1).rank}));
}

static Value *with_forward_constants(Builder *b, Site *s) {
    Ints indices;
    Dim size = shape_dim(input_shape(s, 0), attr_int(s, "axis"));
    if (index_never_negative(s, 1) || !dim_is_constant(size) || !input_ints(s, 1, &indices))
        return NULL;
    int64_t sizes[MAX_RANK], *forward = NEW_ARRAY(b->arena, int64_t, indices.count);
    for (size_t i = 0; i < indices.count; i++)
        forward[i] = indices.items[i] + (indices.items[i] < 0 ? size.value : 0);
    set_input(b, 1, const_integers(b, ELEMENT_INT64, static_dims(input_shape(s, 1), sizes), forward));
    return NULL;
}

// Elements beyond the indices' own extent are never read.
static Value *from_trimmed_data(Builder *b, Site *s) {
    int64_t indexed;
    Value *data = input_value(s, 0);
    if (!axis_from_front(s, attr_int(s, "axis"), &indexed))
        return NULL;
    for (int axis = 0; axis < input_shape(s, 0).rank; axis++) {
        Dim size = shape_dim(input_shape(s, 1), axis);
        if (axis != indexed && !dim_same(size, shape_dim(input_shape(s, 0), axis)))
            data = EMIT(b, "Slice", data, INTS(b, 0), sizes_of(b, input_value(s, 1), axis, axis + 1), INTS(b, axis));
    }
    if (data != input_value(s, 0))
        set_input(b, 0, data);
    return NULL;
}

// An axis of size 1 at the end makes a row of each element.
static Value *scatter_rows(Builder *b, Site *s) {
    Shape updates = input_shape(s, 2), data = input_shape(s, 0);
    if (!is_fixed_and_filled(updates) || !is_fixed_and_filled(data) || updates.rank != 1 || data.rank == MAX_RANK)
        return NULL;
    for (size_t i = 0; i < 3; i += 2)
        set_input(
            b, i,
            reshape_to(b, input_value(s, i), shape_concat(b->arena, input_shape(s, i), SHAPE(b->arena, dim_of(1)))));
    return reshape_to(b, emit_step(b).items[0], data);
}

static Value *compress_by_gathering(Builder *b, Site *s) {
    Value *x = has_attr(s, "axis") ? input_value(s, 0) : EMIT(b, "Reshape", input_value(s, 0), INTS(b, -1));
    Value *positions = stored_if_known(b, squeeze(b, EMIT(b, "NonZero", input_value(s, 1)), INT_LIST(0)));
    return gather_forward(b, x, positions, attr_int(s, "axis"));
}

static const OpDef rows[] = {
    {"Compress", .workarounds = WORKAROUNDS(compress_by_gathering)},
    {"Gather", .workarounds = WORKAROUNDS(with_forward_constants, gather_on_matrices, gather_from_a_column,
                                          with_positive_axes, with_int32_indices)},
    {"GatherElements", .workarounds = WORKAROUNDS(with_positive_axes, from_trimmed_data, with_int32_indices)},
    {"ScatterElements", .workarounds = WORKAROUNDS(with_positive_axes, with_int32_indices)},
    {"ScatterND", .workarounds = WORKAROUNDS(scatter_rows)},
};

const Family index_workarounds = FAMILY(ONNX_DOMAIN, rows);
