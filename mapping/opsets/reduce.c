// Reductions, running totals and TopK between opsets.
#include "mapping/opsets/numbers.h"

// Even over no axes, some reductions square each element, or take its absolute value or logarithm.
static Value *reduce_no_axis(Builder *b, Site *s) {
    static const char *const transforming[] = {"ReduceL1", "ReduceL2", "ReduceLogSum", "ReduceSumSquare"};
    Value *x = input_value(s, 0);
    for (size_t i = 0; i < COUNT(transforming); i++)
        if (same_text(s->node->op_type, transforming[i]))
            return reduce(b, s->node->op_type, unsqueeze(b, x, INT_LIST(0)), INT_LIST(0), false);
    return x;
}

// For each axis, whether it is reduced.
static Value *reduced_flags(Builder *b, Site *s, int rank) {
    Value *axes = input_value(s, 1), *column = EMIT(b, "Reshape", axes, INTS(b, -1, 1));
    Value *from_first = EMIT(b, "Equal", column, const_ints(b, axis_range(b, 0, rank)));
    Value *named = EMIT(b, "Or", from_first, EMIT(b, "Equal", column, const_ints(b, axis_range(b, -rank, 0))));
    Value *flags =
        cast_to(b, reduce(b, "ReduceSum", cast_to(b, named, ELEMENT_INT64), INT_LIST(0), false), ELEMENT_BOOL);
    if (!attr_int(s, "noop_with_empty_axes") && !dim_is_constant(shape_elements(input_shape(s, 1))))
        flags = EMIT(b, "Or", flags, with_number(b, "Equal", EMIT(b, "Size", axes), 0));
    return flags;
}

// Each axis becomes a pair, of which the second is reduced. Its size goes to one of the two, and the other has 1.
static Value *reduce_run_time_axes(Builder *b, Site *s) {
    Value *x = input_value(s, 0);
    int rank = rank_of(b, x);
    if (!rank)
        return reduce_no_axis(b, s);
    Value *flags = reduced_flags(b, s, rank), *sizes = EMIT(b, "Shape", x), *one = const_int(b, 1);
    Value *kept = EMIT(b, "Where", flags, one, sizes), *firsts = unsqueeze(b, kept, INT_LIST(1));
    Value *pairs = concat(b, 1, VALUES(firsts, unsqueeze(b, EMIT(b, "Where", flags, sizes, one), INT_LIST(1))));
    Value *paired = reshape_literally(b, x, EMIT(b, "Reshape", pairs, INTS(b, 2 * (int64_t)rank)));
    int64_t seconds[MAX_RANK];
    for (int i = 0; i < rank; i++)
        seconds[i] = 2 * i + 1;
    Value *y = reduce(b, s->node->op_type, paired, (Ints){seconds, (size_t)rank}, false);
    if (attr_int(s, "keepdims"))
        return y;
    return reshape_literally(b, y, EMIT_WITH(b, "Compress", ATTRS(INT_ATTR("axis", 0)), kept, EMIT(b, "Not", flags)));
}

static Value *reduce_by_attribute(Builder *b, Site *s) {
    Ints axes = {0};
    if (setting_ints(s, "axes", &axes) == DYNAMIC && !dim_is(shape_elements(input_shape(s, 1)), 0))
        return reduce_run_time_axes(b, s);
    if (!axes.count && attr_int(s, "noop_with_empty_axes"))
        return reduce_no_axis(b, s);
    drop_attr(b, "noop_with_empty_axes");
    if (!axes.count)
        set_input(b, 1, NULL);
    return NULL;
}

// Over no elements a float gives an infinity, where these types give the end of their range.
static Value *extreme_as_floats(Builder *b, Site *s) {
    Element element = input_element(s, 0);
    bool lacking = s->version == 20 ? element == ELEMENT_BOOL : element == ELEMENT_INT8 || element == ELEMENT_UINT8;
    if (!lacking)
        return NULL;
    set_input(b, 0, cast_to(b, input_value(s, 0), ELEMENT_FLOAT));
    Value *y = emit_step(b).items[0];
    if (element == ELEMENT_BOOL)
        return with_number(b, "Greater", y, 0);
    double lowest = element == ELEMENT_INT8 ? INT8_MIN : 0;
    return as_result(b, EMIT(b, "Clip", y, scalar_like(b, y, lowest), scalar_like(b, y, lowest + UINT8_MAX)));
}

static Value *last_index_by_reversing(Builder *b, Site *s) {
    if (!attr_int(s, "select_last_index"))
        return NULL;
    Value *x = input_value(s, 0);
    int64_t axis = attr_int(s, "axis");
    drop_attr(b, "select_last_index");
    set_input(b, 0, EMIT(b, "Slice", x, INTS(b, -1), INTS(b, INT64_MIN), INTS(b, axis), INTS(b, -1)));
    Value *from_end = emit_step(b).items[0];
    return EMIT(b, "Sub", with_number(b, "Sub", size_of(b, x, axis), 1), from_end);
}

// Moves the elements on by one, and puts the total of no elements in the gap.
static Value *shifted_by_one(Builder *b, Value *x, int64_t axis, bool reverse, bool sums) {
    Value *gap = ones_like(b, slice(b, x, axis, 0, 1));
    gap = sums ? with_number(b, "Sub", gap, 1) : gap;
    return reverse ? slice(b, concat(b, axis, VALUES(x, gap)), axis, 1, INT64_MAX)
                   : slice(b, concat(b, axis, VALUES(gap, x)), axis, 0, -1);
}

// Each round doubles how far the totals reach. A product with a triangle of ones would spread a NaN backwards.
static Value *lower_cumulative(Builder *b, Site *s) {
    const int64_t longest_unknown = INT64_C(1) << 32;
    int64_t axis;
    if (!input_int(s, 1, &axis))
        return refuse(b, "%s is not known until the model runs", input_label(s, 1));
    Shape shape = input_shape(s, 0);
    axis = axis < 0 && shape.ranked ? axis + shape.rank : axis;
    Dim size = shape_dim(shape, axis);
    int64_t length = dim_is_constant(size) ? size.value : longest_unknown;
    bool reverse = attr_int(s, "reverse"), sums = same_text(s->node->op_type, "CumSum");
    Value *x = working_input(b, 0);
    x = attr_int(s, "exclusive") ? shifted_by_one(b, x, axis, reverse, sums) : x;
    for (int64_t reach = 1; reach < length && reach <= INT64_MAX / 2; reach *= 2) {
        Value *earlier = slice(b, x, axis, 0, -reach);
        Value *joined = EMIT(b, sums ? "Add" : "Mul", earlier, slice(b, x, axis, reach, INT64_MAX));
        x = reverse ? concat(b, axis, VALUES(joined, slice(b, x, axis, -reach, INT64_MAX)))
                    : concat(b, axis, VALUES(slice(b, x, axis, 0, reach), joined));
    }
    return as_result(b, x);
}

static Value *top_k_by_input(Builder *b, Site *s) {
    drop_attr(b, "k");
    set_input(b, 1, INTS(b, attr_int(s, "k")));
    return NULL;
}

static Value *top_k_by_attribute(Builder *b, Site *s) {
    int64_t k;
    if (!input_int(s, 1, &k))
        return refuse(b, "%s is not known until the model runs, and is an attribute before opset 10",
                      input_label(s, 1));
    set_input(b, 1, NULL);
    set_attr(b, INT_ATTR("k", k));
    return NULL;
}

// A sorted result also serves where any order would do.
static Value *top_k_of_largest_floats(Builder *b, Site *s) {
    bool largest = attr_int(s, "largest"), integers = element_is_integer(input_element(s, 0));
    drop_attr(b, "largest");
    drop_attr(b, "sorted");
    if (attr_int(s, "axis") == -1)
        drop_attr(b, "axis");
    else
        with_positive_axes(b, s);
    if (largest && !integers)
        return NULL;
    Value *x = integers ? as_exact_float(b, input_value(s, 0)) : input_value(s, 0);
    set_input(b, 0, largest ? x : EMIT(b, "Neg", x));
    Value *top = emit_step(b).items[0];
    return top ? as_result(b, largest ? top : EMIT(b, "Neg", top)) : NULL;
}

#define GAINS_NEGATIVE_AXES(name)                                                                                      \
    { name, .since = 11, .down = with_positive_axes }
#define REDUCTION(name, axes_input)                                                                                    \
    GAINS_NEGATIVE_AXES(name), {                                                                                       \
        name, .since = (axes_input), .down = reduce_by_attribute                                                       \
    }
#define EXTREME(name)                                                                                                  \
    GAINS_NEGATIVE_AXES(name), {name, .since = 12, .down = extreme_as_floats},                                         \
        {name, .since = 18, .down = reduce_by_attribute}, {                                                            \
        name, .since = 20, .down = extreme_as_floats                                                                   \
    }
#define INDEX_OF_EXTREME(name)                                                                                         \
    GAINS_NEGATIVE_AXES(name), {                                                                                       \
        name, .since = 12, .down = last_index_by_reversing                                                             \
    }

static const OpDef rows[] = {
    INDEX_OF_EXTREME("ArgMax"),
    INDEX_OF_EXTREME("ArgMin"),
    {"CumProd", .lower = lower_cumulative},
    {"CumSum", .lower = lower_cumulative},
    REDUCTION("ReduceL1", 18),
    REDUCTION("ReduceL2", 18),
    REDUCTION("ReduceLogSum", 18),
    REDUCTION("ReduceLogSumExp", 18),
    EXTREME("ReduceMax"),
    REDUCTION("ReduceMean", 18),
    EXTREME("ReduceMin"),
    REDUCTION("ReduceProd", 18),
    REDUCTION("ReduceSum", 13),
    REDUCTION("ReduceSumSquare", 18),
    {"TopK", .since = 10, .up = top_k_by_input, .down = top_k_by_attribute},
    {"TopK", .since = 11, .down = top_k_of_largest_floats},
};

const Family reduce_opsets = FAMILY(ONNX_DOMAIN, rows);
