// Reading and writing elements at indices, between opsets.
#include "mapping/opsets/indexing.h"

// The second input, counted from the front of an axis of the first.
static Value *forward_indices(Builder *b, Site *s, int64_t axis) {
    if (index_never_negative(s, 1))
        return index_input(b, 1);
    Value *size = size_of(b, input_value(s, 0), axis);
    return index_from_front(b, index_input(b, 1), size);
}

static Value *with_forward_indices(Builder *b, Site *s) {
    if (!is_forward_gather(b) && !index_never_negative(s, 1))
        set_input(b, 1, forward_indices(b, s, attr_int(s, "axis")));
    // The older forms allow a negative axis, but not all their runtimes do.
    return input_shape(s, 0).ranked ? with_positive_axes(b, s) : NULL;
}

// From positions among the axes before `axis` to those that include it, in stored order.
static Value *extended(Builder *b, Value *positions, Value *data, int axis, Value *coordinates) {
    return axis ? index_add(b, index_mul(b, positions, size_of(b, data, axis)), coordinates) : coordinates;
}

// Where in the flattened data each index of GatherElements or ScatterElements points.
static Value *element_positions(Builder *b, Site *s) {
    Value *data = input_value(s, 0), *positions = NULL;
    int64_t indexed = positive_axis(b, attr_int(s, "axis"), input_shape(s, 0));
    for (int axis = 0, rank = rank_of(b, data); axis < rank; axis++)
        positions = extended(b, positions, data, axis,
                             axis == indexed ? forward_indices(b, s, axis)
                                             : index_ramp(b, size_of(b, input_value(s, 1), axis), rank - 1 - axis));
    return positions;
}

// Where each tuple of GatherND or ScatterND points, once the data's first `merged` axes are one.
static Value *tuple_positions(Builder *b, Site *s, int *merged) {
    Value *data = input_value(s, 0), *indices = input_value(s, 1), *positions = NULL;
    int last = rank_of(b, indices) - 1, rank = rank_of(b, data);
    int64_t batch = attr_int(s, "batch_dims");
    Dim width = shape_dim(input_shape(s, 1), -1);
    *merged = 1;
    if (!dim_is_constant(width) || width.value < 1 || batch < 0 || batch > rank || width.value > rank - batch)
        return refuse(b, "the number of axes that its indices select is not known");
    *merged = (int)(batch + width.value);
    for (int axis = 0; axis < *merged; axis++) {
        Value *size = size_of(b, data, axis);
        Value *coordinates = axis < batch ? index_ramp(b, size, last - 1 - axis)
                                          : gather_forward(b, indices, const_int(b, axis - batch), last);
        if (axis >= batch && !index_never_negative(s, 1))
            coordinates = index_from_front(b, coordinates, size);
        positions = extended(b, positions, data, axis, coordinates);
    }
    return positions;
}

static Value *flattened(Builder *b, Value *x) {
    return merge_leading_axes(b, x, rank_of(b, x));
}

static Value *lower_gather_elements(Builder *b, Site *s) {
    Value *positions = element_positions(b, s);
    return gather_forward(b, flattened(b, input_value(s, 0)), positions, 0);
}

static Value *lower_gather_nd(Builder *b, Site *s) {
    int merged;
    Value *positions = tuple_positions(b, s, &merged);
    return gather_forward(b, merge_leading_axes(b, input_value(s, 0), merged), positions, 0);
}

// The operator that the node's reduction stands for, or NULL.
static const char *combiner(const Site *s) {
    static const char *const names[][2] = {{"add", "Add"}, {"mul", "Mul"}, {"max", "Max"}, {"min", "Min"}};
    for (size_t i = 0; i < COUNT(names); i++)
        if (attr_is(s, "reduction", names[i][0]))
            return names[i][1];
    return NULL;
}

static bool target_scatters(const Builder *b) {
    return target_has(b, "ScatterND") || target_has(b, "Scatter");
}

// `all` counts the rows.
static Value *replace_one_row(Builder *b, Value *rows, Value *position, Value *update, Value *all) {
    Value *count = size_of(b, rows, 0);
    Value *chosen = cast_to(b, EMIT(b, "Equal", all, position), ELEMENT_INT64);
    return gather_forward(b, concat(b, 0, VALUES(rows, update)), index_pick(b, chosen, count, all), 0);
}

// Replaces the slices of `rows` at a list of positions on its first axis.
static Value *replace_rows(Builder *b, Value *rows, Value *positions, Value *updates) {
    if (target_has(b, "ScatterND"))
        return EMIT(b, "ScatterND", rows, unsqueeze(b, positions, INT_LIST(1)), updates);
    if (rank_of(b, rows) > 1) {
        positions = unsqueeze(b, positions, axis_range(b, 1, rank_of(b, rows)));
        positions = EMIT(b, "Expand", positions, EMIT(b, "Shape", updates));
    }
    return EMIT(b, "Scatter", rows, positions, updates);
}

// Positions may repeat, so a loop takes the updates one by one. Without an `op_type`, each replaces what is there.
static Value *combine_rows(Builder *b, const char *op_type, Value *rows, Value *positions, Value *updates) {
    Value *count = size_of(b, positions, 0), *all = target_scatters(b) ? NULL : count_up_to(b, size_of(b, rows, 0));
    Type types[] = {tensor_type(ELEMENT_INT64, SCALAR_SHAPE), tensor_type(ELEMENT_BOOL, SCALAR_SHAPE),
                    tensor_type(value_element(b, rows), shape_of_rank(b->arena, (size_t)rank_of(b, rows)))};
    Values arguments = open_region(b, types, COUNT(types));
    Value *turn = unsqueeze(b, arguments.items[0], INT_LIST(0)), *current = arguments.items[2];
    Value *position = gather_forward(b, positions, turn, 0), *update = gather_forward(b, updates, turn, 0);
    if (op_type)
        update = EMIT(b, op_type, gather_forward(b, current, position, 0), update);
    current = all ? replace_one_row(b, current, position, update, all) : replace_rows(b, current, position, update);
    Graph *body = close_region(b, VALUES(arguments.items[1], current));
    return EMIT_WITH(b, "Loop", ATTRS(GRAPH_ATTR("body", body)), count, const_scalar(b, ELEMENT_BOOL, 1), rows);
}

static Value *scatter_at(Builder *b, Site *s, Value *positions, int merged) {
    Value *data = input_value(s, 0), *rows = merge_leading_axes(b, data, merged);
    Value *updates = merge_leading_axes(b, input_value(s, 2), rank_of(b, positions));
    positions = flattened(b, positions);
    rows = combiner(s) || !target_scatters(b) ? combine_rows(b, combiner(s), rows, positions, updates)
                                              : replace_rows(b, rows, positions, updates);
    return merged == 1 ? rows : reshape_like(b, rows, data);
}

static Value *lower_scatter_nd(Builder *b, Site *s) {
    int merged;
    if (!older_form_takes(b, s))
        return NULL;
    Value *positions = tuple_positions(b, s, &merged);
    return scatter_at(b, s, positions, merged);
}

static Value *lower_scatter_elements(Builder *b, Site *s) {
    if (!older_form_takes(b, s))
        return NULL;
    if (combiner(s) || !target_scatters(b))
        return scatter_at(b, s, element_positions(b, s), input_shape(s, 0).rank);
    int64_t axis = attr_int(s, "axis");
    axis = input_shape(s, 0).ranked ? positive_axis(b, axis, input_shape(s, 0)) : axis;
    return EMIT_WITH(b, "Scatter", ATTRS(INT_ATTR("axis", axis)), input_value(s, 0), forward_indices(b, s, axis),
                     input_value(s, 2));
}

static Value *scatter_without_extremes(Builder *b, Site *s) {
    if (attr_is(s, "reduction", "max") || attr_is(s, "reduction", "min"))
        refuse(b, "reduction=\"%s\" came with opset 18", attr_string(s, "reduction"));
    return NULL;
}

static Value *as_scatter_elements(Builder *b, Site *s) {
    if (target_has(b, "Scatter")) // ScatterElements would lead back here.
        return refuse(b, "it does not take %s there", element_name(input_element(s, 0)));
    return emit(b, (NodeSpec){"ScatterElements", s->node->inputs, s->attributes}).items[0];
}

static Value *lower_tensor_scatter(Builder *b, Site *s) {
    Value *cache = input_value(s, 0), *update = input_value(s, 1);
    int64_t rank = rank_of(b, cache), axis = positive_axis(b, attr_int(s, "axis"), input_shape(s, 0));
    Value *positions = index_ramp(b, size_of(b, update, axis), rank - 1 - axis);
    if (has_input(s, 2))
        positions = index_add(b, positions, unsqueeze(b, input_value(s, 2), axis_range(b, 1, rank)));
    if (attr_is(s, "mode", "circular"))
        positions = index_mod(b, positions, size_of(b, cache, axis));
    positions = EMIT(b, "Expand", positions, EMIT(b, "Shape", update));
    return EMIT_WITH(b, "ScatterElements", ATTRS(INT_ATTR("axis", axis)), cache, positions, update);
}

// From opset 11 on, a negative index counts from the end.
static Value *hot_classes(Builder *b, Site *s, Value *depth) {
    Value *classes = index_input(b, 0);
    return s->version < 11 || index_never_negative(s, 0) ? classes : index_from_front(b, classes, depth);
}

// An index of `depth` is off in every version.
static Value *one_hot_without_negatives(Builder *b, Site *s) {
    if (index_never_negative(s, 0))
        return NULL;
    Value *depth = index_scalar(b, 1), *classes = hot_classes(b, s, depth);
    classes = index_pick(b, index_negative(b, classes), depth, classes);
    // Runtimes have kernels for few mixes of types.
    Element element = input_element(s, 0);
    set_input(b, 0, element == ELEMENT_FLOAT || element == ELEMENT_INT32 ? cast_to(b, classes, element) : classes);
    return NULL;
}

static Value *one_hot_from_the_front(Builder *b, Site *s) {
    if (attr_int(s, "axis") < -1)
        set_attr(b, INT_ATTR("axis", positive_axis(b, attr_int(s, "axis"), output_shape(s, 0))));
    return one_hot_without_negatives(b, s);
}

static Value *lower_one_hot(Builder *b, Site *s) {
    int rank = rank_of(b, input_value(s, 0));
    int64_t axis = attr_int(s, "axis") + (attr_int(s, "axis") < 0 ? rank + 1 : 0);
    Value *depth = index_scalar(b, 1), *classes = unsqueeze(b, hot_classes(b, s, depth), INT_LIST(axis));
    Value *hot = EMIT(b, "Equal", classes, index_ramp(b, depth, rank - axis));
    return gather_forward(b, input_value(s, 2), cast_to(b, hot, ELEMENT_INT64), 0);
}

// The positions of a list of booleans that are true, collected one by one.
static Value *true_positions(Builder *b, Value *flags) {
    Value *count = size_of(b, flags, 0), *repeats = cast_to(b, flags, ELEMENT_INT64);
    Type types[] = {tensor_type(ELEMENT_INT64, SCALAR_SHAPE), tensor_type(ELEMENT_BOOL, SCALAR_SHAPE),
                    tensor_type(ELEMENT_INT64, shape_of_rank(b->arena, 1))};
    Values arguments = open_region(b, types, COUNT(types));
    Value *turn = unsqueeze(b, arguments.items[0], INT_LIST(0));
    Value *found = EMIT(b, "Tile", turn, gather_forward(b, repeats, turn, 0));
    Graph *body = close_region(b, VALUES(arguments.items[1], concat(b, 0, VALUES(arguments.items[2], found))));
    return EMIT_WITH(b, "Loop", ATTRS(GRAPH_ATTR("body", body)), count, const_scalar(b, ELEMENT_BOOL, 1),
                     const_ints(b, (Ints){0}));
}

static Value *lower_compress(Builder *b, Site *s) {
    Value *x = input_value(s, 0), *positions = true_positions(b, input_value(s, 1));
    return gather_forward(b, has_attr(s, "axis") ? x : flattened(b, x), positions, attr_int(s, "axis"));
}

static Value *lower_non_zero(Builder *b, Site *s) {
    Value *x = input_value(s, 0), *rows[MAX_RANK];
    int rank = rank_of(b, x);
    if (!rank || input_element(s, 0) == ELEMENT_STRING)
        return refuse(b, "it has no older form for a scalar or for strings");
    Value *rest = unsqueeze(b, true_positions(b, cast_to(b, flattened(b, x), ELEMENT_BOOL)), INT_LIST(0));
    for (int axis = rank - 1; axis > 0; axis--) {
        Value *size = index_max(b, size_of(b, x, axis), const_int(b, 1)), *outer = EMIT(b, "Div", rest, size);
        rows[axis] = index_sub(b, rest, index_mul(b, outer, size));
        rest = outer;
    }
    rows[0] = rest;
    return concat(b, 0, (Values){rows, (size_t)rank});
}

static Value *as_standard_gather_nd(Builder *b, Site *s) {
    return EMIT(b, "GatherND", input_value(s, 0), index_input(b, 1));
}

static const OpDef rows[] = {
    {"Compress", .widening = WIDEN_ALL, .lower = lower_compress},
    {"Compress", .since = 11, .down = with_positive_axes},
    {"Gather", .widening = WIDEN_ALL},
    {"Gather", .since = 11, .down = with_forward_indices},
    {"GatherElements", .widening = WIDEN_ALL, .lower = lower_gather_elements},
    {"GatherND", .widening = WIDEN_ALL, .lower = lower_gather_nd},
    {"GatherND", .domain = MICROSOFT_DOMAIN, .lower = as_standard_gather_nd},
    {"NonZero", .widening = WIDEN_ALL, .lower = lower_non_zero},
    {"OneHot", .widening = WIDEN_ALL, .lower = lower_one_hot},
    {"OneHot", .since = 11, .up = one_hot_without_negatives, .down = one_hot_from_the_front},
    {"Scatter", .widening = WIDEN_ALL, .lower = as_scatter_elements},
    {"Scatter", .since = 11, .up = as_scatter_elements, .down = with_forward_indices},
    {"ScatterElements", .widening = WIDEN_ALL, .lower = lower_scatter_elements},
    {"ScatterElements", .since = 18, .down = scatter_without_extremes},
    {"ScatterND", .widening = WIDEN_ALL, .lower = lower_scatter_nd},
    {"ScatterND", .since = 18, .down = scatter_without_extremes},
    {"TensorScatter", .widening = WIDEN_ALL, .lower = lower_tensor_scatter},
};

const Family index_opsets = FAMILY(ONNX_DOMAIN, rows);
