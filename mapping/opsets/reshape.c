// Reading a shape, and laying the same elements out in another, between opsets.
#include "mapping/opsets/indexing.h"
#include "onnx/proto/tensors.h"

static Value *shape_without_range(Builder *b, Site *s) {
    int64_t start = attr_int(s, "start"), end = attr_int_or(s, "end", INT64_MAX);
    if (start || end != INT64_MAX)
        return sizes_of(b, input_value(s, 0), start, end);
    drop_attr(b, "end");
    return NULL;
}

static Value *empty_tensor(Builder *b, Element element, Shape shape) {
    Document *document = b->site->analysis->model->document;
    int64_t sizes[MAX_RANK];
    Ints dims = static_dims(shape, sizes);
    return const_tensor(b, element == ELEMENT_STRING ? new_string_tensor(document, dims, (Strings){0})
                                                     : new_tensor(document, element, dims, bytes_of("")));
}

// What the sizes of a Reshape with allowzero may hold.
typedef struct {
    size_t count, place; // Of those that may be 0, and of the last such.
    bool miscopied;      // Without allowzero, one of them may copy another size than 0.
    bool coincide;       // One is 0, unknown or repeated, so two at once are likely.
} Zeros;

static Zeros possible_zeros(Site *s) {
    Shape x = input_shape(s, 0);
    Dims sizes;
    if (!input_dims(s, 1, &sizes))
        return (Zeros){SIZE_MAX, .miscopied = true, .coincide = true};
    Zeros zeros = {0};
    for (size_t axis = 0; axis < sizes.count; axis++) {
        Dim size = sizes.items[axis];
        if (dim_is(size, -1))
            return (Zeros){0}; // Beside it, a 0 is illegal.
        if (dim_proves(size, GREATER, dim_of(0)))
            continue;
        zeros.count++;
        zeros.place = axis;
        zeros.miscopied |= !dim_proves(size, AT_LEAST, shape_dim(x, (int64_t)axis));
        zeros.coincide |= !dim_is_known(size) || dim_is(size, 0);
        for (size_t earlier = 0; earlier < axis; earlier++)
            zeros.coincide |= dim_same(size, sizes.items[earlier]);
    }
    return zeros;
}

static Value *zero_flags(Builder *b, Value *sizes) {
    return cast_to(b, EMIT(b, "Equal", sizes, const_int(b, 0)), ELEMENT_INT64);
}

// A -1 in place of a single 0 comes out as 0.
static Value *sizes_with_one_left_open(Builder *b, Site *s, Zeros zeros) {
    Dims sizes = {0};
    bool constant = zeros.count == 1 && input_dims(s, 1, &sizes);
    int64_t *numbers = NEW_ARRAY(b->arena, int64_t, sizes.count);
    for (size_t axis = 0; axis < sizes.count; axis++) {
        constant &= axis == zeros.place || dim_is_constant(sizes.items[axis]);
        numbers[axis] = axis == zeros.place ? -1 : sizes.items[axis].value;
    }
    return constant ? const_ints(b, (Ints){numbers, sizes.count})
                    : index_sub(b, input_value(s, 1), zero_flags(b, input_value(s, 1)));
}

// The elements of `x` along a last axis, after one axis for each of the sizes: 0 where that is 0, else 1.
static Value *with_zeros_to_copy(Builder *b, Value *x, Value *sizes) {
    Value *flags = zero_flags(b, sizes), *repeats = index_sub(b, const_int(b, 1), flags);
    Value *row = reshape(b, x, VALUES(index_add(b, repeats, flags), INTS(b, -1)));
    return EMIT(b, "Tile", row, concat(b, 0, VALUES(repeats, INTS(b, 1))));
}

// Without allowzero, a 0 copies the input's size.
static Value *reshape_without_allowzero(Builder *b, Site *s) {
    drop_attr(b, "allowzero");
    Zeros zeros = attr_int(s, "allowzero") ? possible_zeros(s) : (Zeros){0};
    if (!zeros.miscopied)
        return NULL;
    Shape result = output_shape(s, 0);
    Ints known;
    if (input_ints(s, 1, &known) && shape_is_static(result) && input_element(s, 0))
        return empty_tensor(b, input_element(s, 0), result);
    // PyTorch sets allowzero on every Reshape. Copying the data at each would cost too much, so the model's own nodes
    // get the cheap form, which fails if several sizes are 0.
    if (zeros.count == 1 || (s->node->message && !zeros.coincide))
        set_input(b, 1, sizes_with_one_left_open(b, s, zeros));
    else
        set_input(b, 0, with_zeros_to_copy(b, input_value(s, 0), input_value(s, 1)));
    return NULL;
}

static Value *lower_flatten(Builder *b, Site *s) {
    Value *x = input_value(s, 0), *sizes[] = {const_int(b, 1), const_int(b, 1)};
    int64_t cut = positive_axis(b, attr_int(s, "axis"), input_shape(s, 0));
    for (int axis = 0, rank = rank_of(b, x); axis < rank; axis++)
        sizes[axis >= cut] = index_mul(b, sizes[axis >= cut], size_of(b, x, axis));
    for (size_t i = 0; i < COUNT(sizes); i++)
        sizes[i] = unsqueeze(b, sizes[i], INT_LIST(0));
    return reshape_literally(b, x, concat(b, 0, (Values){sizes, COUNT(sizes)}));
}

// Its axes count in the output.
static Value *unsqueeze_with_positive_axes(Builder *b, Site *s) {
    Ints axes = attr_ints(s, "axes");
    int64_t *positive = NEW_ARRAY(b->arena, int64_t, axes.count);
    bool changed = false;
    for (size_t i = 0; i < axes.count; i++) {
        positive[i] = positive_axis(b, axes.items[i], output_shape(s, 0));
        changed |= positive[i] != axes.items[i];
    }
    if (changed)
        set_attr(b, INTS_ATTR("axes", ((Ints){positive, axes.count})));
    return NULL;
}

// A float 1 for each of `rank` axes that the second input does not name.
static Value *other_axes(Builder *b, Site *s, int rank) {
    return cast_to(b, EMIT(b, "Equal", places_of_axes(b, input_value(s, 1), rank), const_int(b, 0)), ELEMENT_FLOAT);
}

static Value *running_sums(Builder *b, Value *list, int64_t count) {
    double *triangle = NEW_ARRAY(b->arena, double, (size_t)(count * count));
    for (int64_t i = 0; i < count * count; i++)
        triangle[i] = i / count <= i % count;
    return EMIT(b, "MatMul", list, const_reals(b, ELEMENT_FLOAT, INT_LIST(count, count), triangle));
}

static Value *lower_squeeze(Builder *b, Site *s) {
    Value *x = input_value(s, 0);
    int rank = rank_of(b, x);
    int64_t removed = has_input(s, 1) ? index_count(b, input_value(s, 1)) : 0;
    if (!older_form_takes(b, s))
        return NULL;
    if (!removed)
        return refuse(b, "runtimes differ on what an empty list of axes removes");
    // `counts` is the running count of kept axes. The n-th kept axis is at the number of counts that are below n.
    Value *counts = running_sums(b, other_axes(b, s, rank), rank);
    Ints wanted = axis_range(b, 1, rank - removed + 1);
    if (!wanted.count)
        return EMIT(b, "Reshape", x, const_ints(b, wanted));
    Value *fewer =
        EMIT(b, "Less", counts, const_integers(b, ELEMENT_FLOAT, INT_LIST((int64_t)wanted.count, 1), wanted.items));
    Value *kept = reduce(b, "ReduceSum", cast_to(b, fewer, ELEMENT_FLOAT), INT_LIST(1), false);
    return reshape_literally(b, x, gather_forward(b, EMIT(b, "Shape", x), cast_to(b, kept, ELEMENT_INT64), 0));
}

static Value *lower_unsqueeze(Builder *b, Site *s) {
    Value *x = input_value(s, 0);
    int64_t rank = rank_of(b, x) + index_count(b, input_value(s, 1));
    if (rank > MAX_RANK)
        return refuse(b, "its output has more than %d axes", MAX_RANK);
    Value *stays = other_axes(b, s, (int)rank);
    Value *places = EMIT(b, "Mul", running_sums(b, stays, rank), stays);
    return reshape_literally(b, x, spread_over_axes(b, EMIT(b, "Shape", x), cast_to(b, places, ELEMENT_INT64), 1));
}

// Only axes of size 1 repeat.
static Value *lower_expand(Builder *b, Site *s) {
    Value *x = input_value(s, 0), *sizes = input_value(s, 1), *one = const_int(b, 1);
    int64_t rank = rank_of(b, x), count = index_count(b, sizes);
    if (!count)
        return x;
    x = unsqueeze(b, x, axis_range(b, 0, count - rank));
    if (count < rank) {
        int64_t ones[MAX_RANK];
        for (int64_t axis = 0; axis < rank - count; axis++)
            ones[axis] = 1;
        sizes = concat(b, 0, VALUES(const_ints(b, (Ints){ones, (size_t)(rank - count)}), sizes));
    }
    if (dim_is(shape_elements(input_shape(s, 0)), 1))
        return EMIT(b, "Tile", x, sizes);
    Value *repeats = cast_to(b, EMIT(b, "Equal", EMIT(b, "Shape", x), one), ELEMENT_INT64);
    return EMIT(b, "Tile", x, index_pick(b, repeats, sizes, one));
}

static Value *tile_with_repeats(Builder *b, Site *s) {
    Value *axes = unsqueeze(b, index_scalar(b, 2), INT_LIST(0)), *tiles = unsqueeze(b, index_scalar(b, 1), INT_LIST(0));
    set_input(b, 1, spread_over_axes(b, tiles, places_of_axes(b, axes, rank_of(b, input_value(s, 0))), 1));
    set_input(b, 2, NULL);
    return NULL;
}

// Mode CRD has the channels as [depth, block], where DCR has [block, depth].
static Value *depth_to_space_without_mode(Builder *b, Site *s) {
    drop_attr(b, "mode");
    if (!attr_is(s, "mode", "CRD"))
        return NULL;
    Value *x = input_value(s, 0), *side = const_int(b, attr_int(s, "blocksize")), *block = index_mul(b, side, side);
    Value *depths = index_mul(b, count_up_to(b, EMIT(b, "Div", size_of(b, x, 1), block)), block);
    Value *order = EMIT(b, "Reshape", index_add(b, depths, index_ramp(b, block, 1)), INTS(b, -1));
    set_input(b, 0, gather_forward(b, x, order, 1));
    return NULL;
}

static Value *reshape_with_shape_input(Builder *b, Site *s) {
    set_attr(b, INTS_ATTR("shape", attr_ints(s, "shape")));
    return without_consumed_inputs(b, s);
}

static const OpDef rows[] = {
    {"DepthToSpace", .widening = WIDEN_ALL},
    {"DepthToSpace", .since = 11, .down = depth_to_space_without_mode},
    {"Expand", .lower = lower_expand},
    {"Flatten", .lower = lower_flatten},
    {"Flatten", .since = 11, .down = with_positive_axes},
    {"Reshape", .since = 5, .up = reshape_with_shape_input},
    {"Reshape", .since = 14, .down = reshape_without_allowzero},
    {"Shape", .since = 15, .down = shape_without_range},
    {"SpaceToDepth", .widening = WIDEN_ALL},
    {"Squeeze", .since = 11, .down = with_positive_axes},
    {"Squeeze", .since = 13, .lower = lower_squeeze},
    {"Tile", .widening = WIDEN_ALL},
    {"Tile", .since = 6, .up = tile_with_repeats},
    {"Unsqueeze", .since = 11, .down = unsqueeze_with_positive_axes},
    {"Unsqueeze", .since = 13, .lower = lower_unsqueeze},
};

const Family reshape_opsets = FAMILY(ONNX_DOMAIN, rows);
