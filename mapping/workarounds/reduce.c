// Other forms of reductions, running totals and TopK, for targets.
#include "mapping/opsets/numbers.h"
#include "mapping/workarounds/forms.h"

#include <math.h>

// A reduction is `after` of `core` of `before` of the elements. Over no elements, it gives `of_none`.
typedef struct {
    const char *op_type, *before, *core, *after;
    double of_none;
} Reduction;

static const Reduction reductions[] = {
    {"ReduceL1", "Abs", "ReduceSum", NULL, 0},
    {"ReduceL2", "Mul", "ReduceSum", "Sqrt", 0},
    {"ReduceLogSum", NULL, "ReduceSum", "Log", -INFINITY},
    {"ReduceLogSumExp", NULL, "ReduceLogSumExp", NULL, -INFINITY},
    {"ReduceMax", NULL, "ReduceMax", NULL, -INFINITY},
    {"ReduceMean", NULL, "ReduceMean", NULL, NAN},
    {"ReduceMin", NULL, "ReduceMin", NULL, INFINITY},
    {"ReduceProd", NULL, "ReduceProd", NULL, 1},
    {"ReduceSum", NULL, "ReduceSum", NULL, 0},
    {"ReduceSumSquare", "Mul", "ReduceSum", NULL, 0},
};

static const Reduction *reduction_of(const Site *s) {
    size_t i = 0;
    while (!same_text(reductions[i].op_type, s->node->op_type))
        i++;
    return &reductions[i];
}

// Counted from 0, in rising order.
static bool reduced_axes(Builder *b, Site *s, Ints *axes) {
    Ints stated = {0};
    Shape shape = input_shape(s, 0);
    if (!shape.ranked || (setting_ints(s, "axes", &stated) == DYNAMIC && !dim_is(shape_elements(input_shape(s, 1)), 0)))
        return false;
    LIST(int64_t) sorted = {0};
    for (int64_t axis = 0; axis < shape.rank; axis++) {
        bool is_reduced = !stated.count && !attr_int(s, "noop_with_empty_axes");
        EACH (named, stated)
            is_reduced |= *named == axis || *named == axis - shape.rank;
        if (is_reduced)
            PUSH(b->arena, sorted, axis);
    }
    *axes = (Ints){sorted.items, sorted.count};
    return true;
}

static Value *with_plain_axes(Builder *b, Site *s) {
    Ints axes;
    if (!reduced_axes(b, s, &axes) || !axes.count)
        return NULL;
    if (axes.count < (size_t)input_shape(s, 0).rank)
        return reduce(b, s->node->op_type, input_value(s, 0), axes, attr_int(s, "keepdims"));
    return EMIT_WITH(b, s->node->op_type, ATTRS(INT_ATTR("keepdims", attr_int(s, "keepdims"))), input_value(s, 0));
}

static Value *constant_for_no_elements(Builder *b, Site *s) {
    Ints axes;
    double number = reduction_of(s)->of_none;
    if (!reduced_axes(b, s, &axes) || !dim_is(shape_elements(input_shape(s, 0)), 0) || isnan(number) ||
        !is_fixed_and_filled(output_shape(s, 0)) || (isinf(number) && !element_is_float(input_element(s, 0))))
        return NULL;
    int64_t sizes[MAX_RANK];
    Value *shape = const_ints(b, static_dims(output_shape(s, 0), sizes));
    return EMIT(b, "Expand", scalar_like(b, input_value(s, 0), number), shape);
}

// From the last axis on, so that those before it keep their places. A mean of integers would be rounded at each.
static Value *axis_by_axis(Builder *b, Site *s) {
    Ints axes;
    const Reduction *form = reduction_of(s);
    bool rounds = form->after || isnan(form->of_none) || same_text(form->core, "ReduceLogSumExp");
    if (!reduced_axes(b, s, &axes) || (rounds && !element_is_float(input_element(s, 0))) ||
        (axes.count == 1 && !form->before && !form->after))
        return NULL;
    Value *x = working_input(b, 0);
    if (form->before)
        x = same_text(form->before, "Mul") ? EMIT(b, "Mul", x, x) : EMIT(b, form->before, x);
    for (size_t i = axes.count; i--;)
        x = reduce(b, form->core, x, INT_LIST(axes.items[i]), attr_int(s, "keepdims"));
    return as_result(b, form->after ? EMIT(b, form->after, x) : x);
}

// A last axis of size 1 is reduced along with the others, which changes no result.
static Value *with_four_axes(Builder *b, Site *s) {
    Ints axes;
    if (input_shape(s, 0).rank != 3 || !reduced_axes(b, s, &axes) || axes.count != 1 || axes.items[0] != 2)
        return NULL;
    Value *y = reduce(b, s->node->op_type, unsqueeze(b, input_value(s, 0), INT_LIST(3)), INT_LIST(2, 3), false);
    return attr_int(s, "keepdims") ? unsqueeze(b, y, INT_LIST(2)) : y;
}

static Value *index_with_kept_axis(Builder *b, Site *s) {
    if (!output_shape(s, 0).ranked || output_shape(s, 0).rank > 1 || input_shape(s, 0).rank != 2)
        return NULL;
    set_attr(b, INT_ATTR("keepdims", 1));
    return lowered(b, emit_step(b).items[0], 0);
}

static Value *index_along_a_row(Builder *b, Site *s) {
    if (input_shape(s, 0).rank == 1)
        set_attr(b, INT_ATTR("keepdims", 1));
    return along_a_row(b, s);
}

// A sorted result also serves where any order would do.
static Value *always_sorted(Builder *b, Site *s) {
    if (!attr_int_or(s, "sorted", 1))
        set_attr(b, INT_ATTR("sorted", 1));
    return NULL;
}

// Of equal elements the earlier one wins, so an infinity at the end is never picked.
static Value *top_k_with_one_to_spare(Builder *b, Site *s) {
    int64_t axis;
    if (!element_is_float(input_element(s, 0)) || !axis_from_front(s, attr_int(s, "axis"), &axis) ||
        !dim_same(shape_dim(input_shape(s, 0), axis), shape_dim(output_shape(s, 0), axis)))
        return NULL;
    Value *x = input_value(s, 0), *last = scalar_like(b, x, attr_int_or(s, "largest", 1) ? -INFINITY : INFINITY);
    int64_t rank = input_shape(s, 0).rank, pads[2 * MAX_RANK] = {0};
    pads[rank + axis] = 1;
    set_input(b, 0, EMIT(b, "Pad", x, const_ints(b, (Ints){pads, 2 * (size_t)rank}), last));
    return NULL;
}

static Value *totals_along_a_row(Builder *b, Site *s) {
    if (input_shape(s, 0).rank != 1)
        return NULL;
    set_input(b, 0, raised(b, input_value(s, 0), 2));
    set_input(b, 1, const_int(b, 1));
    return lowered(b, emit_step(b).items[0], 0);
}

#define REDUCTION(name)                                                                                                \
    { name, .workarounds = WORKAROUNDS(constant_for_no_elements, with_plain_axes, axis_by_axis, with_four_axes) }

static const OpDef rows[] = {
    {"ArgMax", .workarounds = WORKAROUNDS(with_positive_axes, index_with_kept_axis, index_along_a_row)},
    {"ArgMin", .workarounds = WORKAROUNDS(with_positive_axes, index_with_kept_axis, index_along_a_row)},
    {"CumSum", .workarounds = WORKAROUNDS(totals_along_a_row)},
    REDUCTION("ReduceL1"),
    REDUCTION("ReduceL2"),
    REDUCTION("ReduceLogSum"),
    REDUCTION("ReduceLogSumExp"),
    REDUCTION("ReduceMax"),
    REDUCTION("ReduceMean"),
    REDUCTION("ReduceMin"),
    REDUCTION("ReduceProd"),
    REDUCTION("ReduceSum"),
    REDUCTION("ReduceSumSquare"),
    {"TopK", .workarounds = WORKAROUNDS(with_positive_axes, always_sorted, along_a_row, top_k_with_one_to_spare)},
};

const Family reduce_workarounds = FAMILY(ONNX_DOMAIN, rows);
