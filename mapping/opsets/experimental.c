// The old experimental operators, in standard ones.
#include "mapping/ops/experimental.h"
#include "mapping/opsets/numbers.h"
#include "onnx/registry/registry.h"

static Value *times(Builder *b, Value *x, float factor) {
    return factor == 1 ? x : with_number(b, "Mul", x, factor);
}

static Value *lower_affine(Builder *b, Site *s) {
    Value *scaled = times(b, working_input(b, 0), attr_float(s, "alpha"));
    return as_result(b, with_number(b, "Add", scaled, attr_float(s, "beta")));
}

static Value *lower_scale(Builder *b, Site *s) {
    return as_result(b, times(b, working_input(b, 0), attr_float(s, "scale")));
}

static Value *scaled_around(Builder *b, Site *s, const char *op_type) {
    Value *inner = times(b, working_input(b, 0), attr_float(s, "beta"));
    return as_result(b, times(b, EMIT(b, op_type, inner), attr_float(s, "alpha")));
}

static Value *lower_parametric_softplus(Builder *b, Site *s) {
    return scaled_around(b, s, "Softplus");
}

static Value *lower_scaled_tanh(Builder *b, Site *s) {
    return scaled_around(b, s, "Tanh");
}

static Value *lower_image_scaler(Builder *b, Site *s) {
    Value *y = times(b, working_input(b, 0), attr_float(s, "scale"));
    Floats bias = attr_floats(s, "bias");
    if (!bias.count)
        return as_result(b, y);
    double *numbers = NEW_ARRAY(b->arena, double, bias.count);
    for (size_t i = 0; i < bias.count; i++)
        numbers[i] = bias.items[i];
    int64_t sizes[] = {(int64_t)bias.count, 1, 1};
    return as_result(b, EMIT(b, "Add", y, const_reals(b, value_element(b, y), (Ints){sizes, COUNT(sizes)}, numbers)));
}

static Value *lower_crop(Builder *b, Site *s) {
    Ints border = attr_ints(s, "border"), kept = attr_ints(s, "scale");
    int64_t starts[] = {border.items[1], border.items[0]}, ends[2];
    for (size_t i = 0; i < 2; i++) {
        int64_t after = border.items[3 - i];
        ends[i] = after ? -after : INT64_MAX;
        if (kept.count && __builtin_add_overflow(starts[i], kept.items[i], &ends[i]))
            return refuse(b, "its border and scale add up to more than 64 bits hold");
    }
    return EMIT(b, "Slice", input_value(s, 0), INTS(b, starts[0], starts[1]), INTS(b, ends[0], ends[1]), INTS(b, 2, 3));
}

static Value *lower_old_mean_variance_normalization(Builder *b, Site *s) {
    Value *x = working_input(b, 0);
    Ints axes = old_normalized_axes(b->arena, s, rank_of(b, x));
    Value *centred = EMIT(b, "Sub", x, reduce(b, "ReduceMean", x, axes, true));
    if (!attr_int(s, "normalize_variance"))
        return as_result(b, centred);
    Value *variance = reduce(b, "ReduceMean", EMIT(b, "Mul", centred, centred), axes, true);
    return as_result(b, EMIT(b, "Div", centred, EMIT(b, "Sqrt", variance)));
}

static Value *as_standard_thresholded_relu(Builder *b, Site *s) {
    return EMIT_WITH(b, "ThresholdedRelu", ATTRS(FLOAT_ATTR("alpha", attr_float(s, "alpha"))), input_value(s, 0));
}

static const OpDef rows[] = {
    {"Affine", .lower = lower_affine},
    {"Crop", .lower = lower_crop},
    {"ImageScaler", .lower = lower_image_scaler},
    {"MeanVarianceNormalization", .domain = MICROSOFT_DOMAIN, .lower = lower_old_mean_variance_normalization},
    {"ParametricSoftplus", .lower = lower_parametric_softplus},
    {"Scale", .lower = lower_scale},
    {"ScaledTanh", .lower = lower_scaled_tanh},
    {"ThresholdedRelu", .domain = MICROSOFT_DOMAIN, .lower = as_standard_thresholded_relu},
};

const Family experimental_opsets = FAMILY(ONNX_DOMAIN, rows);
