#include "mapping/patterns/views.h"

#include "mapping/ops/movement.h"
#include "mapping/patterns/match.h"

enum { LONGEST_CHAIN = 8, NEW_AXIS = -1 };

// Whether a Transpose moves only axes of size 1.
static bool keeps_order(const Site *s) {
    Shape x = input_shape(s, 0);
    int last = -1;
    for (int axis = 0; axis < x.rank; axis++) {
        int from = transposed_axis(attr_ints(s, "perm"), axis, x.rank);
        if (dim_is(x.dims[from], 1))
            continue;
        if (from < last)
            return false;
        last = from;
    }
    return x.ranked;
}

static bool only_adds_axes(const Site *expand) {
    Shape x = input_shape(expand, 0), result = output_shape(expand, 0);
    int added = result.rank - x.rank;
    return x.ranked && result.ranked && dim_is(shape_elements(shape_slice(result, 0, added)), 1) &&
           shape_same(shape_slice(result, added, result.rank), x);
}

// Whether the value is its node's first input under another shape. `maker` is then that node's site.
static bool is_view(const Builder *b, const Value *value, Site *maker) {
    if (!value->producer || !is_result_of(b, value, value->producer->op_type, maker) || !has_input(maker, 0))
        return false;
    if (is_made_by(value, "Transpose"))
        return keeps_order(maker);
    if (is_made_by(value, "Expand"))
        return only_adds_axes(maker);
    if (is_made_by(value, "Gather"))
        return dim_is(shape_dim(input_shape(maker, 0), attr_int(maker, "axis")), 1) &&
               dim_is(shape_elements(input_shape(maker, 1)), 1) &&
               constant_tensor(maker->analysis, input_value(maker, 1));
    return has_trait(maker->op, VIEW);
}

// A Reshape's own target, as far as it is known, and whether a 0 there copies a size.
typedef struct {
    Dims sizes;
    bool copies;
} Stated;

// A constant target for a Reshape of `x`, if there is one. A 0 copies a size. A -1 needs all other sizes to be
// positive, which they are beside a stated -1.
static Value *constant_target(Builder *b, const Site *s, Shape x, Stated stated) {
    Shape result = output_shape(s, 0);
    int64_t target[MAX_RANK];
    int wildcard = -1, stated_wildcard = -1;
    for (int axis = 0; axis < result.rank; axis++) {
        Dim size = result.dims[axis], stated_size = stated.sizes.count ? stated.sizes.items[axis] : UNKNOWN_DIM;
        Dim copied = shape_dim(x, axis);
        stated_wildcard = dim_is(stated_size, -1) ? axis : stated_wildcard;
        if (dim_is_constant(size) && size.value > 0)
            target[axis] = size.value;
        else if (dim_same(size, copied) || dim_same(stated_size, copied) || (dim_is(stated_size, 0) && stated.copies))
            target[axis] = 0;
        else if (wildcard >= 0)
            return NULL;
        else
            target[wildcard = axis] = -1;
    }
    for (int axis = 0; axis < result.rank && wildcard >= 0; axis++)
        if (!target[axis] && (stated_wildcard < 0 || stated_wildcard == axis) &&
            !holds_in_every_run(s, result.dims[axis], GREATER, dim_of(0)))
            return NULL;
    return result.ranked ? const_ints(b, (Ints){target, (size_t)result.rank}) : NULL;
}

Value *fix_reshape_target(Builder *b, Site *s) {
    Stated stated = {.copies = !attr_int(s, "allowzero")};
    if (!has_input(s, 1) || !input_value(s, 1)->producer || is_made_by(input_value(s, 1), "Constant") ||
        !input_dims(s, 1, &stated.sizes) || stated.sizes.count != (size_t)output_shape(s, 0).rank)
        return NULL;
    Value *target = constant_target(b, s, input_shape(s, 0), stated);
    return target ? EMIT(b, "Reshape", input_value(s, 0), target) : NULL;
}

// Whether a Reshape's target means the same for any data with those elements.
static bool copies_no_size(const Site *s) {
    Dims sizes;
    if (!same_text(s->node->op_type, "Reshape") || !has_input(s, 1) || attr_int(s, "allowzero"))
        return attr_int(s, "allowzero");
    bool is_free = input_dims(s, 1, &sizes);
    EACH (size, sizes)
        is_free &= holds_in_every_run(s, *size, NOT_EQUAL, dim_of(0));
    return is_free;
}

// For each axis of a Squeeze's or Unsqueeze's result, the axis of its input, or NEW_AXIS.
static bool trace_axes(const Site *s, int *sources) {
    bool adds = same_text(s->node->op_type, "Unsqueeze");
    Shape x = input_shape(s, 0), result = output_shape(s, 0);
    Ints axes;
    if ((!adds && !same_text(s->node->op_type, "Squeeze")) || !x.ranked || !result.ranked ||
        setting_ints(s, "axes", &axes) != KNOWN || !axes.count)
        return false;
    int longer = adds ? result.rank : x.rank;
    bool is_named[MAX_RANK] = {0};
    EACH (axis, axes)
        is_named[*axis < 0 ? *axis + longer : *axis] = true;
    for (int axis = 0, kept = 0; axis < longer; axis++)
        if (adds)
            sources[axis] = is_named[axis] ? NEW_AXIS : kept++;
        else if (!is_named[axis])
            sources[kept++] = axis;
    return true;
}

// This needs no sizes, so it serves those that depend on data too.
static Value *merge_by_axes(Builder *b, const Site *s, const Site *inner) {
    int outer_sources[MAX_RANK], inner_sources[MAX_RANK];
    if (!trace_axes(s, outer_sources) || !trace_axes(inner, inner_sources))
        return NULL;
    int64_t added[MAX_RANK], removed[MAX_RANK];
    Ints additions = {added}, removals = {removed};
    bool is_kept[MAX_RANK] = {0};
    for (int axis = 0; axis < output_shape(s, 0).rank; axis++) {
        int source = outer_sources[axis] == NEW_AXIS ? NEW_AXIS : inner_sources[outer_sources[axis]];
        if (source == NEW_AXIS)
            added[additions.count++] = axis;
        else
            is_kept[source] = true;
    }
    for (int axis = 0; axis < input_shape(inner, 0).rank; axis++)
        if (!is_kept[axis])
            removed[removals.count++] = axis;
    return additions.count && removals.count ? NULL
                                             : unsqueeze(b, squeeze(b, input_value(inner, 0), removals), additions);
}

// Where the result is `x` with axes of size 1 put in, or taken out.
static Value *by_ones(Builder *b, Value *x, Shape result) {
    bool adds = result.rank > value_shape(b, x).rank;
    Shape longer = adds ? result : value_shape(b, x), shorter = adds ? value_shape(b, x) : result;
    int64_t ones[MAX_RANK];
    Ints axes = {ones};
    int matched = 0;
    for (int axis = 0; axis < longer.rank; axis++)
        if (matched < shorter.rank && dim_same(longer.dims[axis], shorter.dims[matched]))
            matched++;
        else if (dim_is(longer.dims[axis], 1))
            ones[axes.count++] = axis;
        else
            return NULL;
    return shorter.ranked && longer.ranked && matched == shorter.rank ? (adds ? unsqueeze : squeeze)(b, x, axes) : NULL;
}

Value *merge_views(Builder *b, Site *s) {
    Site own, inner;
    if (!has_output(s, 0) || !is_view(b, s->node->outputs.items[0], &own))
        return NULL;
    Value *x = input_value(s, 0);
    for (int steps = 0; steps < LONGEST_CHAIN && is_view(b, x, &inner); steps++)
        if (shape_same(value_shape(b, x = input_value(&inner, 0)), output_shape(s, 0)))
            return x;
    if (!is_view(b, input_value(s, 0), &inner))
        return NULL;
    x = input_value(&inner, 0);
    Value *merged = merge_by_axes(b, s, &inner);
    merged = merged ? merged : by_ones(b, x, output_shape(s, 0));
    Value *target = merged ? NULL : constant_target(b, s, value_shape(b, x), (Stated){0});
    if (merged || target)
        return merged ? merged : EMIT(b, "Reshape", x, target);
    return copies_no_size(s) ? emit_like(b, s, inputs_with(b, s, 0, x)).items[0] : NULL;
}
