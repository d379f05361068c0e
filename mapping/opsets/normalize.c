// Normalization between opsets.
#include "mapping/opsets/spatial.h"

static Value *mean_over(Builder *b, Value *x, Ints axes) {
    return reduce(b, "ReduceMean", x, axes, true);
}

// With Pow, runtimes know the group of nodes and fuse it again. OpenCV 4 crashes on such a group over all axes.
static Value *mean_square(Builder *b, Value *x, Ints axes) {
    bool takes_all = axes.count > 1 && (int)axes.count == value_shape(b, x).rank;
    return mean_over(b, takes_all ? EMIT(b, "Mul", x, x) : EMIT(b, "Pow", x, scalar_like(b, x, 2)), axes);
}

static Value *deviation_of(Builder *b, Site *s, Value *variance) {
    return EMIT(b, "Sqrt", plus(b, variance, attr_float(s, "epsilon")));
}

static Value *scale_and_shift(Builder *b, Value *x, Value *scale, Value *bias) {
    Value *scaled = EMIT(b, "Mul", x, scale);
    return bias ? EMIT(b, "Add", scaled, bias) : scaled;
}

static Ints layer_axes(Builder *b, Site *s) {
    int64_t axis = attr_int(s, "axis");
    if (axis < 0 && axis >= -MAX_RANK && !input_shape(s, 0).ranked)
        return axis_range(b, axis, 0);
    return axis_range(b, positive_axis(b, axis, input_shape(s, 0)), rank_of(b, input_value(s, 0)));
}

static Value *stashed_input(Builder *b, Site *s) {
    Value *x = input_value(s, 0);
    return attr_int(s, "stash_type") == ELEMENT_DOUBLE ? cast_to(b, x, ELEMENT_DOUBLE) : as_real(b, x);
}

static Value *lower_layer_normalization(Builder *b, Site *s) {
    Ints axes = layer_axes(b, s);
    Value *x = stashed_input(b, s), *mean = mean_over(b, x, axes), *centred = EMIT(b, "Sub", x, mean);
    Value *deviation = deviation_of(b, s, mean_square(b, centred, axes));
    if (has_output(s, 1))
        give(b, 1, cast_to(b, mean, output_element(s, 1)));
    if (has_output(s, 2))
        give(b, 2, cast_to(b, EMIT(b, "Reciprocal", deviation), output_element(s, 2)));
    Value *y = scale_and_shift(b, EMIT(b, "Div", centred, deviation), alike(b, input_value(s, 1), x),
                               alike(b, input_value(s, 2), x));
    return cast_to(b, y, input_element(s, 0));
}

static Value *lower_rms_normalization(Builder *b, Site *s) {
    Value *x = stashed_input(b, s);
    Value *y = EMIT(b, "Div", x, deviation_of(b, s, mean_square(b, x, layer_axes(b, s))));
    return cast_to(b, EMIT(b, "Mul", y, alike(b, input_value(s, 1), x)), output_element(s, 0));
}

// An input in the type of `x`, lined up with it from the channels on.
static Value *along_channels(Builder *b, Site *s, size_t index, Value *x) {
    Shape shape = input_shape(s, index);
    return unsqueeze(b, alike(b, input_value(s, index), x),
                     axis_range(b, shape.ranked ? shape.rank : 1, rank_of(b, x) - 1));
}

static Value *lower_group_normalization(Builder *b, Site *s) {
    Value *x = stashed_input(b, s), *sizes = EMIT(b, "Shape", x);
    Value *groups = EMIT(b, "Reshape", x, INTS(b, 0, attr_int(s, "num_groups"), -1));
    Value *centred = EMIT(b, "Sub", groups, mean_over(b, groups, INT_LIST(2)));
    Value *y = EMIT(b, "Div", centred, deviation_of(b, s, mean_square(b, centred, INT_LIST(2))));
    bool per_channel = s->version >= 21;
    if (per_channel)
        y = EMIT(b, "Reshape", y, sizes);
    y = scale_and_shift(b, y, along_channels(b, s, 1, y), along_channels(b, s, 2, y));
    return cast_to(b, per_channel ? y : EMIT(b, "Reshape", y, sizes), input_element(s, 0));
}

static Value *groups_to_channels(Builder *b, Site *s) {
    Value *members = EMIT(b, "Div", sizes_of(b, input_value(s, 0), 1, 2), INTS(b, attr_int(s, "num_groups")));
    Value *repeats = concat(b, 0, VALUES(INTS(b, 1), members));
    for (size_t i = 1; i <= 2; i++) {
        Value *repeated = EMIT(b, "Expand", unsqueeze(b, input_value(s, i), INT_LIST(1)), repeats);
        set_input(b, i, EMIT(b, "Reshape", repeated, INTS(b, -1)));
    }
    if (input_element(s, 0) == ELEMENT_DOUBLE)
        set_attr(b, INT_ATTR("stash_type", ELEMENT_DOUBLE));
    return NULL;
}

static bool has_statistics(const Site *s) {
    return has_output(s, 1) || has_output(s, 2) || has_output(s, 3) || has_output(s, 4);
}

static bool is_training(const Site *s) {
    return s->version < 7    ? !attr_int(s, "is_test")
           : s->version < 14 ? has_statistics(s)
                             : attr_int(s, "training_mode");
}

static Value *without_is_test(Builder *b, Site *s) {
    if (is_training(s) != has_statistics(s))
        return refuse(b, "from opset 7 on, its outputs tell whether it trains");
    drop_attr(b, "is_test");
    return NULL;
}

static Value *with_training_mode(Builder *b, Site *s) {
    if (!is_training(s))
        return NULL;
    if (has_output(s, 3) || has_output(s, 4))
        return refuse(b, "its saved statistics are gone in opset 14");
    Attributes attributes = ATTRS(FLOAT_ATTR("epsilon", attr_float(s, "epsilon")),
                                  FLOAT_ATTR("momentum", attr_float(s, "momentum")), INT_ATTR("training_mode", 1));
    Values outputs = emit(b, (NodeSpec){"BatchNormalization", {s->node->inputs.items, input_count(s)}, attributes, 3});
    for (size_t i = 1; i <= 2; i++)
        if (has_output(s, i))
            give(b, i, outputs.items[i]);
    return outputs.items[0];
}

static void give_running_statistic(Builder *b, Site *s, size_t index, Value *current) {
    if (!has_output(s, index))
        return;
    double momentum = attr_float(s, "momentum");
    Value *kept = times(b, alike(b, input_value(s, index + 2), current), momentum);
    give(b, index, cast_to(b, EMIT(b, "Add", kept, times(b, current, 1 - momentum)), input_element(s, index + 2)));
}

static Value *normalize_by_batch(Builder *b, Site *s, Value *x) {
    Ints others = axis_range(b, 1, attr_int_or(s, "spatial", 1) && rank_of(b, x) > 2 ? rank_of(b, x) : 2);
    int64_t *items = COPY_ARRAY(b->arena, int64_t, others.items, others.count);
    items[0] = 0;
    Ints axes = {items, others.count};
    Value *mean = mean_over(b, x, axes), *centred = EMIT(b, "Sub", x, mean);
    Value *variance = mean_square(b, centred, axes), *deviation = deviation_of(b, s, variance);
    Value *sizes = EMIT(b, "Shape", input_value(s, 3));
    give_running_statistic(b, s, 1, EMIT(b, "Reshape", mean, sizes));
    give_running_statistic(b, s, 2, EMIT(b, "Reshape", variance, sizes));
    if (has_output(s, 3))
        give(b, 3, cast_to(b, EMIT(b, "Reshape", mean, sizes), input_element(s, 0)));
    // What runtimes save as the variance is the inverse of the deviation.
    if (has_output(s, 4))
        give(b, 4, cast_to(b, EMIT(b, "Reshape", EMIT(b, "Reciprocal", deviation), sizes), input_element(s, 0)));
    return EMIT(b, "Div", centred, deviation);
}

static Value *lower_batch_normalization(Builder *b, Site *s) {
    Value *x = as_real(b, input_value(s, 0));
    Value *y = is_training(s) ? normalize_by_batch(b, s, x)
                              : EMIT(b, "Div", EMIT(b, "Sub", x, along_channels(b, s, 3, x)),
                                     deviation_of(b, s, along_channels(b, s, 4, x)));
    y = scale_and_shift(b, y, along_channels(b, s, 1, x), along_channels(b, s, 2, x));
    return cast_to(b, y, input_element(s, 0));
}

static Value *lower_mean_variance_normalization(Builder *b, Site *s) {
    Value *x = as_real(b, input_value(s, 0));
    Ints axes = attr_ints(s, "axes").count ? attr_ints(s, "axes") : axis_range(b, 0, rank_of(b, x));
    Value *centred = EMIT(b, "Sub", x, mean_over(b, x, axes));
    Value *deviation = plus(b, EMIT(b, "Sqrt", mean_square(b, centred, axes)), 1e-9);
    return cast_to(b, EMIT(b, "Div", centred, deviation), input_element(s, 0));
}

// From opset 13 on, ONNX's own inference fails on a node that leaves its axes to the default.
static Value *with_stated_axes(Builder *b, Site *s) {
    if (!has_attr(s, "axes"))
        set_attr(b, INTS_ATTR("axes", attr_ints(s, "axes")));
    return NULL;
}

static const OpDef rows[] = {
    {"BatchNormalization", .lower = lower_batch_normalization},
    {"BatchNormalization", .since = 6, .up = without_consumed_inputs},
    {"BatchNormalization", .since = 7, .up = without_is_test},
    {"BatchNormalization", .since = 14, .up = with_training_mode},
    {"GroupNormalization", .lower = lower_group_normalization},
    {"GroupNormalization", .since = 21, .up = groups_to_channels},
    {"InstanceNormalization", .since = 6, .up = without_consumed_inputs},
    {"LayerNormalization", .lower = lower_layer_normalization},
    {"MeanVarianceNormalization", .lower = lower_mean_variance_normalization},
    {"MeanVarianceNormalization", .since = 13, .up = with_stated_axes, .down = with_positive_axes},
    {"RMSNormalization", .lower = lower_rms_normalization},
};

const Family normalize_opsets = FAMILY(ONNX_DOMAIN, rows);
