// Cutting tensors apart and joining them, between opsets.
#include "mapping/opsets/indexing.h"

enum { SLICE_STARTS = 1, SLICE_ENDS, SLICE_AXES, SLICE_STEPS };

static Value *slice_with_positive_axes(Builder *b, Site *s) {
    if (has_input(s, SLICE_AXES) && !index_never_negative(s, SLICE_AXES)) {
        Value *axes = index_from_front(b, index_input(b, SLICE_AXES), const_int(b, rank_of(b, input_value(s, 0))));
        // All its lists share one type.
        for (size_t i = SLICE_STARTS; i <= SLICE_STEPS; i++)
            if (has_input(s, i))
                set_input(b, i, i == SLICE_AXES ? axes : index_input(b, i));
    }
    return NULL;
}

static Value *slice_without_steps(Builder *b, Site *s) {
    Ints steps = {0};
    bool plain = setting_ints(s, "steps", &steps) != DYNAMIC;
    EACH (step, steps)
        plain &= *step == 1;
    if (!plain)
        return refuse(b, "steps came with opset 10");
    if (input_count(s) > SLICE_STEPS)
        set_input(b, SLICE_STEPS, NULL);
    return NULL;
}

static Value *clamped_bound(Builder *b, Value *bound, Value *size, Value *lowest, Value *highest) {
    int64_t known;
    if (!index_known(b, bound, &known) || known < 0)
        bound = index_max(b, index_from_front(b, bound, size), lowest);
    return index_min(b, bound, highest);
}

static Value *slice_one_axis(Builder *b, Value *x, int64_t axis, Value *start, Value *end, Value *step) {
    int64_t from, to, by;
    if (index_known(b, start, &from) && index_known(b, end, &to) && index_known(b, step, &by) && by == 1)
        return slice(b, x, axis, from, to);
    if (index_known(b, end, &to) && (to == INT32_MAX || to == INT64_MAX) && index_known(b, step, &by) && by < 0)
        return refuse(
            b, "going backwards to the largest integer takes nothing by the specification, and all in ONNX Runtime");
    Value *size = size_of(b, x, axis), *zero = const_int(b, 0), *backward = index_negative(b, step);
    Value *highest = index_sub(b, size, backward);
    start = clamped_bound(b, start, size, zero, highest);
    end = clamped_bound(b, end, size, index_sub(b, zero, backward), highest);
    return gather_forward(b, x, EMIT(b, "Range", start, end, step), axis);
}

// Before opset 10, what attributes cannot say is gathered, axis by axis.
static Value *lower_slice(Builder *b, Site *s) {
    Value *x = input_value(s, 0);
    int rank = rank_of(b, x);
    if (!older_form_takes(b, s))
        return NULL;
    int64_t count = index_count(b, input_value(s, SLICE_STARTS));
    Ints axes = axis_range(b, 0, count);
    Value *lists[] = {index_input(b, SLICE_STARTS), index_input(b, SLICE_ENDS),
                      has_input(s, SLICE_STEPS) ? index_input(b, SLICE_STEPS) : NULL};
    if (has_input(s, SLICE_AXES) && !input_ints(s, SLICE_AXES, &axes)) {
        static const int64_t whole[] = {0, INT64_MAX, 1};
        Value *places = places_of_axes(b, index_input(b, SLICE_AXES), rank);
        for (size_t i = 0; i < COUNT(lists); i++)
            lists[i] = lists[i] ? spread_over_axes(b, lists[i], places, whole[i]) : NULL;
        axes = axis_range(b, 0, rank);
    }
    for (int64_t i = 0; i < (int64_t)axes.count && !b->refusal; i++) {
        Value *start = index_at(b, lists[0], i), *end = index_at(b, lists[1], i);
        Value *step = lists[2] ? index_at(b, lists[2], i) : const_int(b, 1);
        x = slice_one_axis(b, x, positive_axis(b, axes.items[i], input_shape(s, 0)), start, end, step);
    }
    return x;
}

// At opset 1 the sizes may be an input of the data's own type.
static Value *split_by_attribute(Builder *b, Site *s) {
    Reals reals;
    if (!has_input(s, 1))
        return NULL;
    if (!input_reals(s, 1, &reals))
        return refuse(b, "%s is not known until the model runs", input_label(s, 1));
    int64_t *sizes = NEW_ARRAY(b->arena, int64_t, reals.count);
    for (size_t i = 0; i < reals.count; i++)
        sizes[i] = reals.items[i] >= 0 && reals.items[i] < 0x1p62 ? (int64_t)reals.items[i] : -1;
    set_input(b, 1, NULL);
    set_attr(b, INTS_ATTR("split", ((Ints){sizes, reals.count})));
    return NULL;
}

static Value *split_without_empty_list(Builder *b, Site *s) {
    if (!attr_ints(s, "split").count)
        drop_attr(b, "split");
    return NULL;
}

static Value *split_with_count(Builder *b, Site *s) {
    if (!has_input(s, 1))
        set_attr(b, INT_ATTR("num_outputs", (int64_t)output_count(s)));
    return NULL;
}

// The size of all parts but the last, where the node states none.
static Value *usual_part(Builder *b, Site *s, Value *whole) {
    int64_t count = (int64_t)output_count(s);
    return EMIT(b, "Div", index_add(b, whole, const_int(b, count - 1)), const_int(b, count));
}

static Value *split_without_count(Builder *b, Site *s) {
    drop_attr(b, "num_outputs");
    int64_t axis = attr_int(s, "axis"), count = (int64_t)output_count(s);
    Dim size = shape_dim(input_shape(s, 0), axis);
    if (has_input(s, 1) || count == 1 || dim_is(dim_mod(size, dim_of(count)), 0))
        return NULL;
    int64_t *sizes = NEW_ARRAY(b->arena, int64_t, (size_t)count);
    Dim part = dim_ceil_div(size, dim_of(count)), last = dim_sub(size, dim_times(part, count - 1));
    bool known = dim_is_constant(part) && dim_is_constant(last);
    for (int64_t i = 0; i < count; i++)
        sizes[i] = !known ? i + 1 == count : i + 1 < count ? part.value : last.value;
    Value *list = const_ints(b, (Ints){sizes, (size_t)count});
    if (!known) {
        // Parts of equal size would exceed the whole, so the excess comes off the last.
        Value *whole = size_of(b, input_value(s, 0), axis), *each = usual_part(b, s, whole);
        Value *excess = index_sub(b, index_mul(b, each, const_int(b, count)), whole);
        list = index_sub(b, each, index_mul(b, list, excess));
    }
    set_input(b, 1, list);
    return NULL;
}

static Value *lower_split(Builder *b, Site *s) {
    Value *x = input_value(s, 0), *axes = INTS(b, attr_int(s, "axis")), *start = INTS(b, 0);
    Ints stated = attr_ints(s, "split");
    Value *sizes = has_input(s, 1) ? index_input(b, 1) : stated.count ? const_ints(b, stated) : NULL;
    Value *each = sizes ? NULL : usual_part(b, s, size_of(b, x, attr_int(s, "axis")));
    for (size_t i = 0; i < output_count(s) && !b->refusal; i++) {
        Value *end = index_add(b, start, sizes ? index_at(b, sizes, (int64_t)i) : each);
        if (has_output(s, i))
            give(b, i, EMIT(b, "Slice", x, start, end, axes));
        start = end;
    }
    return NULL;
}

static Value *concat_with_axis(Builder *b, Site *s) {
    if (!has_attr(s, "axis"))
        set_attr(b, INT_ATTR("axis", 1));
    return NULL;
}

// Any input may tell the rank.
static Value *concat_with_positive_axis(Builder *b, Site *s) {
    if (attr_int(s, "axis") < 0)
        set_attr(b, INT_ATTR("axis", positive_axis(b, attr_int(s, "axis"), output_shape(s, 0))));
    return NULL;
}

// Multiplying by a mask would keep NaNs.
static Value *lower_trilu(Builder *b, Site *s) {
    Value *x = input_value(s, 0), *diagonals = index_diagonals(b, x);
    Value *k = has_input(s, 1) ? input_value(s, 1) : const_int(b, 0);
    Value *cleared = attr_int(s, "upper") ? index_less(b, diagonals, k) : index_less(b, k, diagonals);
    if (input_element(s, 0) == ELEMENT_BOOL)
        return EMIT(b, "And", x, EMIT(b, "Not", cleared));
    return EMIT(b, "Where", cleared, scalar_like(b, x, 0), x);
}

static Value *lower_reverse_sequence(Builder *b, Site *s) {
    Value *x = input_value(s, 0), *rows = index_ramp(b, size_of(b, x, 0), 1), *width = size_of(b, x, 1);
    Value *columns = index_ramp(b, width, 0), *lengths = input_value(s, 1);
    Value **times = attr_int(s, "time_axis") ? &columns : &rows;
    if (attr_int(s, "time_axis"))
        lengths = unsqueeze(b, lengths, INT_LIST(1));
    Value *mirrored = index_sub(b, index_sub(b, lengths, const_int(b, 1)), *times);
    *times = index_pick(b, index_below(b, *times, lengths), mirrored, *times);
    Value *positions = index_add(b, index_mul(b, rows, width), columns);
    return gather_forward(b, merge_leading_axes(b, x, 2), positions, 0);
}

static Value *lower_dynamic_slice(Builder *b, Site *s) {
    Value *inputs[] = {input_value(s, 0), input_value(s, 1), input_value(s, 2), input_value(s, 3)};
    return emit(b, (NodeSpec){"Slice", {inputs, inputs[3] ? 4 : 3}}).items[0];
}

static const OpDef rows[] = {
    {"Concat", .widening = WIDEN_ALL},
    {"Concat", .since = 4, .up = concat_with_axis},
    {"Concat", .since = 11, .down = concat_with_positive_axis},
    {"DynamicSlice", .lower = lower_dynamic_slice},
    {"ReverseSequence", .widening = WIDEN_ALL, .lower = lower_reverse_sequence},
    {"Slice", .since = 10, .down = slice_without_steps, .lower = lower_slice},
    {"Slice", .since = 11, .down = slice_with_positive_axes},
    {"Split", .widening = WIDEN_ALL, .lower = lower_split},
    {"Split", .since = 2, .up = split_by_attribute},
    {"Split", .since = 11, .down = with_positive_axes},
    {"Split", .since = 13, .up = split_without_empty_list},
    {"Split", .since = 18, .up = split_with_count, .down = split_without_count},
    {"Trilu", .widening = WIDEN_ALL, .lower = lower_trilu},
};

const Family slice_opsets = FAMILY(ONNX_DOMAIN, rows);
