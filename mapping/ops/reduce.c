// Operators that work along axes: reductions, running totals, and picking the largest or the distinct elements.
#include "onnx/check/infer.h"
#include "onnx/evaluate/fold.h"

#include <math.h>

// A bit for each axis. An axis may be named twice.
static uint64_t axis_set(Site *s, Ints axes, int rank) {
    uint64_t set = axes.count ? 0 : UINT64_MAX;
    EACH (axis, axes)
        set |= (uint64_t)1 << checked_axis(s, *axis, rank);
    return set;
}

static Shape reduced_shape(Site *s, Shape data, uint64_t axes) {
    Dim dims[MAX_RANK];
    size_t rank = 0;
    bool keep = attr_int(s, "keepdims");
    for (int axis = 0; axis < data.rank; axis++)
        if (!(axes >> axis & 1))
            dims[rank++] = data.dims[axis];
        else if (keep)
            dims[rank++] = dim_of(1);
    return shape_of(s->arena, dims, rank);
}

static Shape reduced_on_unknown_axes(Site *s, Shape data) {
    Dim count = shape_elements(input_shape(s, 1));
    if (!attr_int(s, "keepdims")) {
        bool counts = dim_is_constant(count) && count.value > 0 && count.value <= data.rank;
        return counts ? shape_of_rank(s->arena, (size_t)(data.rank - count.value)) : UNKNOWN_SHAPE;
    }
    if (dim_is(count, 1) && data.rank == 1)
        return SHAPE(s->arena, dim_of(1));
    for (int axis = 0; axis < data.rank; axis++)
        if (!dim_is(data.dims[axis], 1))
            data = shape_with(s->arena, data, axis, UNKNOWN_DIM);
    return data;
}

static void infer_reduce(Site *s) {
    Shape data = input_shape(s, 0);
    Ints axes = {0};
    expect_list(s, 1);
    if (setting_ints(s, "axes", &axes) == DYNAMIC && !dim_is(shape_elements(input_shape(s, 1)), 0))
        set_output_shape(s, 0, reduced_on_unknown_axes(s, data));
    else if (!axes.count && attr_int(s, "noop_with_empty_axes"))
        set_output_shape(s, 0, data);
    else if (data.ranked)
        set_output_shape(s, 0, reduced_shape(s, data, axis_set(s, axes, data.rank)));
    else if (!axes.count && !attr_int(s, "keepdims"))
        set_output_shape(s, 0, SCALAR_SHAPE);
}

// Runtimes differ in the order of the steps and in what overflows, so each step must be exact in the element type,
// unless it is only rounded.
static Number exactly(const Fold *f, Number total) {
    if (f->may_round && total.is_real &&
        isfinite(decode_float(f->element, encode_float(f->element, total.real))) == isfinite(total.real))
        return total;
    return dim_same(number_dim(total), number_dim(number_as(total, f->element))) ? total : UNKNOWN_NUMBER;
}

// The position of the data at which the axes in a set have the coordinates of `index`, and all others 0.
static size_t position_on(Shape data, uint64_t axes, size_t index) {
    size_t position = 0, stride = 1;
    for (int axis = data.rank; axis-- > 0 && index; stride *= (size_t)data.dims[axis].value)
        if (axes >> axis & 1) {
            position += index % (size_t)data.dims[axis].value * stride;
            index /= (size_t)data.dims[axis].value;
        }
    return position;
}

typedef struct {
    Number (*combine)(Number, Number);
    Number of_none;
    bool squares;                                  // Each element, first.
    double (*finish)(double total, size_t length); // For floats, and it rounds.
} Reduction;

static Number reduced_element(Fold *f, Reduction reduction, size_t position) {
    Number element = operand(f, 0, position);
    return reduction.squares ? number_mul(element, element) : element;
}

static bool fold_reduction(Fold *f, Site *s, Reduction reduction) {
    Shape data = input_shape(s, 0);
    Ints listed;
    if ((reduction.finish && !(f->may_round && element_is_float(f->element))) || !knows(f, 0) ||
        setting_ints(s, "axes", &listed) == DYNAMIC || !afford(f, static_count(data)))
        return false;
    uint64_t axes = !listed.count && attr_int(s, "noop_with_empty_axes") ? 0 : axis_set(s, listed, data.rank);
    for (size_t i = 0; i < f->count; i++) {
        size_t length = static_count(data) / f->count, first = length ? position_on(data, ~axes, i) : 0;
        Number total = length ? reduced_element(f, reduction, first) : reduction.of_none;
        for (size_t j = 1; j < length; j++)
            total =
                exactly(f, reduction.combine(total, reduced_element(f, reduction, first + position_on(data, axes, j))));
        put(f, i, reduction.finish && total.is_real ? real_number(reduction.finish(total.real, length)) : total);
    }
    return true;
}

static bool fold_sum(Fold *f, Site *s) {
    return fold_reduction(f, s, (Reduction){number_add, whole_number(dim_of(0))});
}

static bool fold_product(Fold *f, Site *s) {
    return fold_reduction(f, s, (Reduction){number_mul, whole_number(dim_of(1))});
}

static double mean_of(double total, size_t length) {
    return total / (double)length;
}

static bool fold_mean(Fold *f, Site *s) {
    return fold_reduction(f, s, (Reduction){number_add, UNKNOWN_NUMBER, .finish = mean_of});
}

static double root_of(double total, size_t length) {
    (void)length;
    return sqrt(total);
}

// As weight normalization has it.
static bool fold_norm(Fold *f, Site *s) {
    return fold_reduction(f, s, (Reduction){number_add, real_number(0), .squares = true, .finish = root_of});
}

static Number infinite(const Fold *f, double infinity) {
    return element_is_float(f->element) && f->may_round ? real_number(infinity) : UNKNOWN_NUMBER;
}

static bool fold_least(Fold *f, Site *s) {
    return fold_reduction(f, s, (Reduction){number_min, infinite(f, INFINITY)});
}

static bool fold_greatest(Fold *f, Site *s) {
    return fold_reduction(f, s, (Reduction){number_max, infinite(f, -INFINITY)});
}

static void infer_arg_extreme(Site *s) {
    Shape data = input_shape(s, 0);
    if (!data.ranked)
        return;
    int axis = checked_axis(s, attr_int(s, "axis"), data.rank);
    Shape result = reduced_shape(s, data, (uint64_t)1 << axis);
    if (dim_is(shape_dim(data, axis), 0) && !attr_int(s, "keepdims") &&
        dim_proves(shape_elements(result), GREATER, dim_of(0)))
        fail_input(s, 0, RULE_SHAPE_MISMATCH, "give that axis at least one element",
                   "%s has nothing to choose from on axis %d of %s", s->node->op_type, axis, input_label(s, 0));
    set_output_shape(s, 0, result);
}

static void infer_cumulative(Site *s) {
    Shape x = input_of_ranks(s, 0, 1, MAX_RANK);
    int64_t axis;
    attr_in_range(s, "exclusive", 0, 1);
    attr_in_range(s, "reverse", 0, 1);
    expect_scalar(s, 1);
    if (x.ranked && input_int(s, 1, &axis))
        checked_axis(s, axis, x.rank);
}

static bool fold_running_sum(Fold *f, Site *s) {
    int64_t stated;
    if (!knows(f, 0) || !input_int(s, 1, &stated))
        return false;
    int axis = checked_axis(s, stated, f->shape.rank);
    size_t size = (size_t)f->shape.dims[axis].value, stride = (size_t)stride_of(f->shape, axis);
    bool is_reversed = attr_int(s, "reverse"), is_exclusive = attr_int(s, "exclusive");
    for (size_t line = 0; line * size < f->count; line++) {
        Number total = number_as(whole_number(dim_of(0)), f->element);
        for (size_t step = 0; step < size && f->count; step++) {
            size_t position = (line / stride * size + (is_reversed ? size - 1 - step : step)) * stride + line % stride;
            Number next = step ? exactly(f, number_add(total, operand(f, 0, position))) : operand(f, 0, position);
            put(f, position, is_exclusive ? total : next);
            total = next;
        }
    }
    return true;
}

static void infer_top_k(Site *s) {
    Shape x = input_of_ranks(s, 0, 1, MAX_RANK);
    expect_shape(s, 1, SHAPE(s->arena, dim_of(1)), "a single count");
    Dim k = has_input(s, 1) ? input_dim(s, 1) : dim_of(attr_in_range(s, "k", 0, INT64_MAX));
    int axis = x.ranked ? checked_axis(s, attr_int(s, "axis"), x.rank) : 0;
    Dim size = shape_dim(x, axis);
    if (!demand(s, k, AT_LEAST, dim_of(0)) || !demand(s, k, AT_MOST, size))
        fail(s, has_input(s, 1) ? RULE_SHAPE_OPERAND : RULE_ATTRIBUTE_VALUE,
             "keep k between 0 and the size of that axis", "TopK cannot take %s elements from axis %d of %s",
             dim_text(s->arena, k), axis, input_label(s, 0));
    for (size_t i = 0; i < 2 && x.ranked && !s->failed; i++)
        set_output_shape(s, i, shape_with(s->arena, x, axis, k));
}

static void infer_unique(Site *s) {
    Shape x = input_shape(s, 0);
    int axis = 0;
    if (!has_attr(s, "axis"))
        x = SHAPE(s->arena, shape_elements(x));
    else if (x.ranked)
        axis = checked_axis(s, attr_int(s, "axis"), x.rank);
    Dim size = shape_dim(x, axis), distinct = dim_is(size, 0) || dim_is(size, 1) ? size : UNKNOWN_DIM;
    if (x.rank)
        set_output_shape(s, 0, shape_with(s->arena, x, axis, distinct));
    set_output_shape(s, 1, SHAPE(s->arena, distinct));
    set_output_shape(s, 2, SHAPE(s->arena, size));
    set_output_shape(s, 3, SHAPE(s->arena, distinct));
}

static const OpDef rows[] = {
    {"ArgMax", PURE, .infer = infer_arg_extreme, .torch = "torch.argmax"},
    {"ArgMin", PURE, .infer = infer_arg_extreme, .torch = "torch.argmin"},
    {"CumProd", PURE | FIRST_SHAPE, .infer = infer_cumulative, .torch = "torch.cumprod"},
    {"CumSum", PURE | FIRST_SHAPE, .infer = infer_cumulative, .fold = fold_running_sum, .torch = "torch.cumsum"},
    {"ReduceL1", PURE, .infer = infer_reduce, .torch = "torch.linalg.vector_norm"},
    {"ReduceL2", PURE, .infer = infer_reduce, .fold = fold_norm, .torch = "torch.linalg.vector_norm"},
    {"ReduceLogSum", PURE, .infer = infer_reduce, .torch = "torch.sum", .note = "torch.log follows the sum."},
    {"ReduceLogSumExp", PURE, .infer = infer_reduce, .torch = "torch.logsumexp"},
    {"ReduceMax", PURE, .infer = infer_reduce, .fold = fold_greatest, .torch = "torch.amax"},
    {"ReduceMean", PURE, .infer = infer_reduce, .fold = fold_mean, .torch = "torch.mean"},
    {"ReduceMin", PURE, .infer = infer_reduce, .fold = fold_least, .torch = "torch.amin"},
    {"ReduceProd", PURE, .infer = infer_reduce, .fold = fold_product, .torch = "torch.prod"},
    {"ReduceSum", PURE, .infer = infer_reduce, .fold = fold_sum, .torch = "torch.sum"},
    {"ReduceSumSquare", PURE, .infer = infer_reduce, .torch = "torch.sum", .note = "torch.square precedes the sum."},
    {"TopK", PURE, .infer = infer_top_k, .torch = "torch.topk",
     .note = "torch.topk leaves the order of equal elements open, where ONNX puts the lower index first."},
    {"Unique", PURE, .infer = infer_unique, .torch = "torch.unique"},
};

const Family reduce_ops = FAMILY(ONNX_DOMAIN, rows);
