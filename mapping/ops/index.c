// Reading and writing elements at indices.
#include "mapping/ops/indices.h"
#include "mapping/ops/movement.h"
#include "onnx/evaluate/fold.h"

// Moves a position in a static shape along an axis. It is negative from the first index that is not known.
static int64_t advanced(int64_t position, Shape shape, int axis, Dim index) {
    int64_t size = shape.dims[axis].value;
    if (position < 0 || !dim_is_constant(index) || index.value < -size || index.value >= size)
        return -1;
    return position + (index.value + size) % size * stride_of(shape, axis);
}

static int data_axis(Site *s) {
    Shape data = input_of_ranks(s, 0, 1, MAX_RANK);
    return data.ranked ? checked_axis(s, attr_int(s, "axis"), data.rank) : 0;
}

static Shape joined_shapes(Site *s, Shape head, Shape middle, Shape tail) {
    return shape_concat(s->arena, shape_concat(s->arena, head, middle), tail);
}

static void infer_gather(Site *s) {
    Shape data = input_shape(s, 0);
    int axis = data_axis(s);
    expect_indices(s, axis, 1);
    if (dim_is(shape_dim(data, axis), 0) && dim_proves(shape_elements(input_shape(s, 1)), GREATER, dim_of(0)))
        fail_input(s, 0, RULE_SHAPE_INDEX, "give that axis at least one element",
                   "Gather has indices, but axis %d of %s is empty", axis, input_label(s, 0));
    set_output_shape(
        s, 0, joined_shapes(s, shape_slice(data, 0, axis), input_shape(s, 1), shape_slice(data, axis + 1, data.rank)));
}

static Dim index_at(Fold *f, int64_t position) {
    return number_dim(operand(f, 1, (size_t)position));
}

static bool fold_gather(Fold *f, Site *s) {
    if (!knows(f, 0) || !knows(f, 1))
        return false;
    Shape data = input_shape(s, 0);
    int axis = data_axis(s);
    int64_t inner = stride_of(data, axis), outer = stride_of(data, axis - 1);
    int64_t picks = (int64_t)static_count(input_shape(s, 1));
    for (int64_t i = 0; i < (int64_t)f->count; i++)
        pick(f, (size_t)i, 0,
             advanced(i / inner / picks * outer + i % inner, data, axis, index_at(f, i / inner % picks)));
    return true;
}

// Each index stands for one element: it replaces its own place on one axis, and keeps it on the others.
static void verify_element_indices(Site *s) {
    Shape data = input_shape(s, 0), indices = input_shape(s, 1);
    int axis = data_axis(s);
    for (int other = 0; other < data.rank; other++)
        if (other != axis && !demand(s, shape_dim(indices, other), AT_MOST, data.dims[other]))
            fail_input(s, 1, RULE_SHAPE_MISMATCH, "the indices may be larger than the data only along 'axis'",
                       "%s has %s, which is larger on axis %d than %s", s->node->op_type, input_label(s, 1), other,
                       input_label(s, 0));
    expect_indices(s, axis, 1);
}

static void infer_gather_elements(Site *s) {
    verify_element_indices(s);
    if (input_shape(s, 1).ranked)
        set_output_shape(s, 0, input_shape(s, 1));
}

// The position in the data that one of the indices stands for.
static int64_t indexed_position(Fold *f, int indexed, size_t element) {
    Shape data = input_shape(f->site, 0), indices = input_shape(f->site, 1);
    int64_t position = 0;
    for (int axis = 0; axis < data.rank; axis++)
        position =
            advanced(position, data, axis,
                     axis == indexed ? index_at(f, (int64_t)element) : dim_of(coordinate_of(indices, element, axis)));
    return position;
}

static bool fold_gather_elements(Fold *f, Site *s) {
    if (!knows(f, 0) || !knows(f, 1))
        return false;
    int axis = data_axis(s);
    for (size_t i = 0; i < f->count; i++)
        pick(f, i, 0, indexed_position(f, axis, i));
    return true;
}

// Starts a scatter with its data.
static bool copy_scattered(Fold *f, const Site *s) {
    if (!knows(f, 1) || !shape_is_static(input_shape(s, 2)) || !(knows(f, 0) || knows(f, 2)) ||
        !afford(f, static_count(input_shape(s, 2))))
        return false;
    for (size_t i = 0; i < f->count; i++)
        pick(f, i, 0, (int64_t)i);
    return true;
}

static bool scatter_update(Fold *f, const Site *s, int64_t target, size_t update) {
    static const struct {
        const char *name;
        Number (*combine)(Number, Number);
    } reductions[] = {{"add", number_add}, {"mul", number_mul}, {"max", number_max}, {"min", number_min}};
    if (target < 0)
        return false;
    for (size_t i = 0; i < COUNT(reductions); i++)
        if (attr_is(s, "reduction", reductions[i].name)) {
            put(f, (size_t)target, reductions[i].combine(written(f, (size_t)target), operand(f, 2, update)));
            return f->may_round || !element_is_float(f->element);
        }
    pick(f, (size_t)target, 2, (int64_t)update);
    return true;
}

static bool fold_scatter_elements(Fold *f, Site *s) {
    bool is_folded = copy_scattered(f, s);
    for (size_t i = 0; is_folded && i < static_count(input_shape(s, 2)); i++)
        is_folded = scatter_update(f, s, indexed_position(f, data_axis(s), i), i);
    return is_folded;
}

static void verify_reduction(Site *s) {
    attr_choice(s, "reduction", "none add mul max@18 min@18");
}

static void infer_scatter_elements(Site *s) {
    verify_reduction(s);
    verify_element_indices(s);
    expect_shape(s, 2, input_shape(s, 1), "the indices");
}

// The shape of all that tuples of indices select, past `batch` shared axes. A tuple has at least `shortest` indices.
static Shape selected_by_tuples(Site *s, int batch, int shortest) {
    Shape data = input_of_ranks(s, 0, batch + 1, MAX_RANK), indices = input_of_ranks(s, 1, batch + 1, MAX_RANK);
    Dim width = shape_dim(indices, -1);
    if (!data.ranked || !indices.ranked)
        return UNKNOWN_SHAPE;
    if (!demand(s, width, AT_LEAST, dim_of(shortest)) || !demand(s, width, AT_MOST, dim_of(data.rank - batch)))
        fail_input(s, 1, RULE_SHAPE_MISMATCH,
                   text(s->arena, "give the last axis of the indices a size from 1 to %d", data.rank - batch),
                   "%s cannot index %s axes of %s, as the last axis of %s says", s->node->op_type,
                   dim_text(s->arena, width), input_label(s, 0), input_label(s, 1));
    for (int axis = 0; axis < batch; axis++)
        indices = shape_with(s->arena, indices, axis, expect_dim(s, 1, axis, data.dims[axis], "the batch of the data"));
    if (s->failed || !dim_is_constant(width))
        return UNKNOWN_SHAPE;
    expect_indices(s, batch, (int)width.value);
    return shape_concat(s->arena, shape_slice(indices, 0, indices.rank - 1),
                        shape_slice(data, batch + (int)width.value, data.rank));
}

// The position in the data of one of the `count` elements that the tuples select.
static int64_t selected_position(Fold *f, size_t element, size_t count) {
    const Site *s = f->site;
    Shape data = input_shape(s, 0);
    int batch = (int)attr_int(s, "batch_dims"), width = (int)shape_dim(input_shape(s, 1), -1).value;
    size_t inner = (size_t)stride_of(data, batch + width - 1), batches = static_count(shape_slice(data, 0, batch));
    int64_t position = (int64_t)(element * batches / count) * stride_of(data, batch - 1) + (int64_t)(element % inner);
    for (int i = 0; i < width; i++)
        position = advanced(position, data, batch + i, index_at(f, (int64_t)(element / inner) * width + i));
    return position;
}

static void infer_gather_nd(Site *s) {
    set_output_shape(s, 0, selected_by_tuples(s, (int)attr_in_range(s, "batch_dims", 0, MAX_RANK - 1), 1));
}

static bool fold_gather_nd(Fold *f, Site *s) {
    (void)s;
    if (!knows(f, 0) || !knows(f, 1))
        return false;
    for (size_t i = 0; i < f->count; i++)
        pick(f, i, 0, selected_position(f, i, f->count));
    return true;
}

static void infer_scatter_nd(Site *s) {
    verify_reduction(s);
    expect_shape(s, 2, selected_by_tuples(s, 0, 0), "what the indices select");
}

static bool fold_scatter_nd(Fold *f, Site *s) {
    bool is_folded = copy_scattered(f, s);
    for (size_t i = 0, count = static_count(input_shape(s, 2)); is_folded && i < count; i++)
        is_folded = scatter_update(f, s, selected_position(f, i, count), i);
    return is_folded;
}

static void expect_room(Site *s, Dim room, Dim start, Dim length) {
    if (dim_proves(start, LESS, dim_of(0)) || !demand(s, dim_add(start, length), AT_MOST, room))
        fail(s, dim_is(start, 0) ? RULE_SHAPE_MISMATCH : RULE_SHAPE_INDEX,
             "keep the update inside the cache, or make the cache longer",
             "TensorScatter cannot write a length of %s from position %s into %s", dim_text(s->arena, length),
             dim_text(s->arena, start), input_label(s, 0));
}

static void infer_tensor_scatter(Site *s) {
    Shape cache = input_of_ranks(s, 0, 2, MAX_RANK);
    bool is_linear = attr_choice(s, "mode", "linear circular") == 0;
    expect_shape(s, 2, SHAPE(s->arena, shape_dim(cache, 0)), "the batch of the cache");
    if (!cache.ranked)
        return;
    int axis = checked_axis(s, attr_int(s, "axis"), cache.rank);
    if (!axis)
        fail(s, RULE_SHAPE_AXIS, "set 'axis' to the sequence axis; axis 0 is the batch",
             "TensorScatter cannot write along axis 0 of %s", input_label(s, 0));
    Dim length = shape_dim(expect_shape(s, 1, shape_with(s->arena, cache, axis, UNKNOWN_DIM), "the cache"), axis);
    expect_room(s, cache.dims[axis], dim_of(0), length);
    Dims starts;
    if (is_linear && input_dims(s, 2, &starts))
        EACH (start, starts)
            expect_room(s, cache.dims[axis], *start, length);
}

static Dim class_count(Site *s) {
    double real;
    if (element_is_float(input_element(s, 1)) && input_real(s, 1, &real))
        return real > INT32_MIN && real < INT32_MAX ? dim_of((int64_t)real) : UNKNOWN_DIM;
    return input_dim(s, 1);
}

static void infer_one_hot(Site *s) {
    Shape indices = input_of_ranks(s, 0, 1, MAX_RANK);
    expect_shape(s, 2, SHAPE(s->arena, dim_of(2)), "a pair of off and on values");
    if (input_of_ranks(s, 1, 0, 1).rank)
        expect_dim(s, 1, 0, dim_of(1), "a single count of classes");
    Dim depth = class_count(s);
    if (!demand(s, depth, AT_LEAST, dim_of(1)))
        fail_input(s, 1, RULE_SHAPE_OPERAND, "give the number of classes, which is 1 or more",
                   "OneHot cannot have a depth of %s", dim_text(s->arena, depth));
    if (!indices.ranked)
        return;
    int axis = checked_axis(s, attr_int(s, "axis"), indices.rank + 1);
    set_output_shape(s, 0,
                     joined_shapes(s, shape_slice(indices, 0, axis), SHAPE(s->arena, depth),
                                   shape_slice(indices, axis, indices.rank)));
}

// How many of an input's first `limit` elements are not zero.
static Dim count_nonzero(Site *s, size_t index, Dim limit) {
    Reals elements;
    if (dim_is(shape_elements(input_shape(s, index)), 0))
        return dim_of(0);
    if (!dim_is_constant(limit) || !input_reals(s, index, &elements))
        return UNKNOWN_DIM;
    int64_t count = 0;
    for (size_t i = 0; i < elements.count && (int64_t)i < limit.value; i++)
        count += elements.items[i] != 0;
    return dim_of(count);
}

static void infer_compress(Site *s) {
    Shape x = input_of_ranks(s, 0, 1, MAX_RANK);
    input_of_rank(s, 1, 1);
    if (!has_attr(s, "axis"))
        x = SHAPE(s->arena, shape_elements(x));
    int axis = has_attr(s, "axis") ? data_axis(s) : 0;
    set_output_shape(s, 0, shape_with(s->arena, x, axis, count_nonzero(s, 1, shape_dim(x, axis))));
}

static void infer_non_zero(Site *s) {
    Shape x = input_shape(s, 0);
    // A scalar gives no row by the specification, and one in ONNX Runtime.
    set_output_shape(s, 0,
                     SHAPE(s->arena, x.rank ? dim_of(x.rank) : UNKNOWN_DIM, count_nonzero(s, 0, shape_elements(x))));
}

static bool fold_non_zero(Fold *f, Site *s) {
    Shape x = input_shape(s, 0);
    size_t next = 0;
    Reals elements;
    if (!shape_is_static(x) || !input_reals(s, 0, &elements))
        return false;
    for (int axis = 0; axis < x.rank; axis++)
        for (size_t i = 0; i < elements.count && next < f->count; i++)
            if (elements.items[i] != 0)
                put(f, next++, whole_number(dim_of(coordinate_of(x, i, axis))));
    return next == f->count;
}

static const OpDef rows[] = {
    {"Compress", PURE, .infer = infer_compress, .torch = "torch.masked_select",
     .note = "With an axis, it is indexing that axis by a mask."},
    {"Gather", PURE, .infer = infer_gather, .fold = fold_gather, .torch = "torch.index_select"},
    {"GatherElements", PURE | SAME_RANK, .infer = infer_gather_elements, .fold = fold_gather_elements,
     .torch = "torch.gather"},
    {"GatherND", PURE, .infer = infer_gather_nd, .fold = fold_gather_nd, .torch = "torch.Tensor.__getitem__"},
    {"GatherND", PURE, .domain = MICROSOFT_DOMAIN, .infer = infer_gather_nd, .torch = "torch.Tensor.__getitem__"},
    {"NonZero", PURE, .infer = infer_non_zero, .fold = fold_non_zero, .torch = "torch.nonzero",
     .note = "torch.nonzero gives the transpose."},
    {"OneHot", PURE, .infer = infer_one_hot, .torch = "torch.nn.functional.one_hot"},
    {"Scatter", PURE | FIRST_SHAPE | SAME_RANK, .can = RUN_IN_PLACE, .infer = infer_scatter_elements,
     .fold = fold_scatter_elements, .successor = "ScatterElements", .torch = "torch.scatter"},
    {"ScatterElements", PURE | FIRST_SHAPE | SAME_RANK, .can = RUN_IN_PLACE, .infer = infer_scatter_elements,
     .fold = fold_scatter_elements, .torch = "torch.scatter"},
    {"ScatterND", PURE | FIRST_SHAPE, .can = RUN_IN_PLACE, .infer = infer_scatter_nd, .fold = fold_scatter_nd,
     .torch = "torch.index_put"},
    {"TensorScatter", PURE | FIRST_SHAPE, .can = RUN_IN_PLACE, .infer = infer_tensor_scatter,
     .torch = "torch.index_copy"},
};

const Family index_ops = FAMILY(ONNX_DOMAIN, rows);
