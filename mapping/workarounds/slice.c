// Other forms of the operators that cut and join tensors, for targets.
#include "mapping/workarounds/forms.h"

// Slice clamps to its axis, so a number past int32 may be clamped to that if every axis fits.
static Value *int32_list(Builder *b, Site *s, size_t index, bool may_clamp) {
    Dims dims;
    if (!input_dims(s, index, &dims))
        return refuse(b, "its indices may not fit int32");
    int64_t *numbers = NEW_ARRAY(b->arena, int64_t, dims.count);
    for (size_t i = 0; i < dims.count; i++) {
        int64_t number = dims.items[i].value;
        numbers[i] = number > INT32_MAX ? INT32_MAX : number < INT32_MIN ? INT32_MIN : number;
        if (!dim_is_constant(dims.items[i]) || (numbers[i] != number && !may_clamp))
            return refuse(b, "its indices may not fit int32");
    }
    return const_integers(b, ELEMENT_INT32, INT_LIST((int64_t)dims.count), numbers);
}

static bool sliced_axes(Builder *b, Site *s, Ints *axes) {
    Dims starts;
    Presence presence = setting_ints(s, "axes", axes);
    if (presence != ABSENT || setting_dims(s, "starts", &starts) != KNOWN)
        return presence == KNOWN;
    *axes = axis_range(b, 0, (int64_t)starts.count);
    return true;
}

static Value *slice_with_int32_indices(Builder *b, Site *s) {
    Ints axes;
    if (input_element(s, 1) != ELEMENT_INT64 || !sliced_axes(b, s, &axes))
        return NULL;
    bool axes_fit = true;
    EACH (axis, axes)
        axes_fit &= fits_int32(shape_dim(input_shape(s, 0), *axis));
    for (size_t i = 1; i < input_count(s); i++)
        if (has_input(s, i))
            set_input(b, i, int32_list(b, s, i, axes_fit));
    return NULL;
}

// Each has all its operands, and its axis counted from 0 if the rank is known.
static Value *slice_axis_by_axis(Builder *b, Site *s) {
    Ints starts, ends, axes, steps;
    Presence has_steps = setting_ints(s, "steps", &steps);
    if (setting_ints(s, "starts", &starts) != KNOWN || setting_ints(s, "ends", &ends) != KNOWN ||
        has_steps == DYNAMIC || !sliced_axes(b, s, &axes))
        return NULL;
    Value *x = input_value(s, 0);
    for (size_t i = 0; i < axes.count; i++) {
        int64_t axis = axes.items[i] + (axes.items[i] < 0 ? input_shape(s, 0).rank : 0);
        x = EMIT(b, "Slice", x, INTS(b, starts.items[i]), INTS(b, ends.items[i]), INTS(b, axis),
                 INTS(b, has_steps == KNOWN ? steps.items[i] : 1));
    }
    return x;
}

static Value *split_with_stated_sizes(Builder *b, Site *s) {
    Ints stated;
    int64_t axis, *sizes = NEW_ARRAY(b->arena, int64_t, output_count(s));
    if (setting_ints(s, "split", &stated) != ABSENT || !axis_from_front(s, attr_int(s, "axis"), &axis))
        return NULL;
    for (size_t i = 0; i < output_count(s); i++) {
        Dim size = shape_dim(output_shape(s, i), axis);
        if (!dim_is_constant(size))
            return NULL;
        sizes[i] = size.value;
    }
    Values parts = split_into(b, input_value(s, 0), axis, (Ints){sizes, output_count(s)});
    for (size_t i = 0; i < parts.count; i++)
        give(b, i, parts.items[i]);
    return NULL;
}

static Value *concat_without_empty_parts(Builder *b, Site *s) {
    ValueList parts = {0};
    for (size_t i = 0; i < input_count(s); i++)
        if (!dim_is(shape_dim(input_shape(s, i), attr_int(s, "axis")), 0))
            PUSH(b->arena, parts, input_value(s, i));
    if (!parts.count || parts.count == input_count(s))
        return NULL;
    return concat(b, attr_int(s, "axis"), (Values){parts.items, parts.count});
}

static Value *concat_with_own_constants(Builder *b, Site *s) {
    Value *own;
    for (size_t i = 0; i < input_count(s); i++)
        if (copied_constant(b, input_value(s, i), input_shape(s, i), &own))
            set_input(b, i, own);
    return NULL;
}

static Value *concat_as_rows(Builder *b, Site *s) {
    if (output_shape(s, 0).rank != 1)
        return NULL;
    for (size_t i = 0; i < input_count(s); i++)
        set_input(b, i, raised(b, input_value(s, i), 2));
    set_attr(b, INT_ATTR("axis", 1));
    return lowered(b, emit_step(b).items[0], 0);
}

// Each input of the model goes through a product, which gives it a place of its own in memory.
static Value *concat_of_computed_parts(Builder *b, Site *s) {
    for (size_t i = 0; i < input_count(s); i++) {
        Value *part = input_value(s, i);
        if (!part->producer && !computed_constant(b, part))
            set_input(b, i, EMIT(b, "Mul", part, scalar_like(b, part, 1)));
    }
    return concat_with_own_constants(b, s);
}

static const OpDef rows[] = {
    {"Concat", .workarounds = WORKAROUNDS(concat_without_empty_parts, with_positive_axes, concat_with_own_constants,
                                          concat_as_rows, concat_of_computed_parts)},
    {"Slice", .workarounds = WORKAROUNDS(slice_with_int32_indices, slice_axis_by_axis)},
    {"Split", .workarounds = WORKAROUNDS(split_with_stated_sizes, with_positive_axes)},
};

const Family slice_workarounds = FAMILY(ONNX_DOMAIN, rows);
