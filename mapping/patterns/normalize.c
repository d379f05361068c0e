#include "mapping/patterns/normalize.h"

#include "mapping/patterns/channels.h"
#include "mapping/patterns/match.h"

// Elements of the scale that is made up for a normalization that has none.
enum { MOST_STORED_ONES = 2048 };

// How many last axes of `x` a ReduceMean averages and keeps, or 0 if the value is anything else.
static int averaged_axes(const Builder *b, const Value *value, Value **x) {
    Site mean;
    Ints axes;
    if (!is_result_of(b, value, "ReduceMean", &mean) || !attr_int(&mean, "keepdims") ||
        setting_ints(&mean, "axes", &axes) != KNOWN || !input_shape(&mean, 0).rank)
        return 0;
    int rank = input_shape(&mean, 0).rank;
    uint64_t from_last = 0;
    EACH (axis, axes)
        from_last |= UINT64_C(1) << (rank - 1 - (*axis + rank) % rank);
    *x = input_value(&mean, 0);
    return from_last & (from_last + 1) ? 0 : __builtin_popcountll(from_last);
}

static bool is_square_of(const Builder *b, const Value *value, const Value *x) {
    Site s;
    double exponent;
    if (is_result_of(b, value, "Mul", &s))
        return input_value(&s, 0) == x && input_value(&s, 1) == x;
    return is_result_of(b, value, "Pow", &s) && input_value(&s, 0) == x &&
           is_scalar_constant(b, input_value(&s, 1), &exponent) && exponent == 2;
}

// For sqrt(mean(x*x) + epsilon): the count of averaged axes, or 0.
static int deviation_axes(const Builder *b, const Value *value, const Value *x, double *epsilon) {
    Site root, sum;
    if (!is_sole_result_of(b, value, "Sqrt", &root) || !is_sole_result_of(b, input_value(&root, 0), "Add", &sum))
        return 0;
    for (size_t i = 0; i < 2; i++) {
        Value *square;
        int axes = averaged_axes(b, input_value(&sum, i), &square);
        if (axes && is_square_of(b, square, x) && is_scalar_constant(b, input_value(&sum, !i), epsilon))
            return axes;
    }
    return 0;
}

// What a value is the reciprocal of, or NULL.
static const Value *inverted(const Builder *b, const Value *value) {
    Site s;
    double one;
    if (is_sole_result_of(b, value, "Reciprocal", &s))
        return input_value(&s, 0);
    bool is_inverse =
        is_sole_result_of(b, value, "Div", &s) && is_scalar_constant(b, input_value(&s, 0), &one) && one == 1;
    return is_inverse ? input_value(&s, 1) : NULL;
}

// For x - mean(x): x, or NULL.
static Value *uncentred(const Builder *b, const Value *value, int axes) {
    Site difference;
    Value *averaged;
    bool is_centred = is_result_of(b, value, "Sub", &difference) &&
                      averaged_axes(b, input_value(&difference, 1), &averaged) == axes &&
                      averaged == input_value(&difference, 0);
    return is_centred ? averaged : NULL;
}

// Then that scale takes the place of the ones at once.
static bool is_scaled_next(const Builder *b, const Site *s, Shape normalized) {
    const Value *result = s->node->outputs.items[0];
    const Use *use = result->uses == 1 ? result->readers : NULL;
    return use && use->node->graph == s->node->graph && is_made_by(value_at(use->node->outputs, 0), "Mul") &&
           shape_same(value_shape(b, value_at(use->node->inputs, 1 - use_position(use))), normalized);
}

static Value *emit_norm(Builder *b, const Site *s, Value *scaled, const Value *deviation) {
    double epsilon;
    int axes = deviation_axes(b, deviation, scaled, &epsilon);
    if (!axes)
        return NULL;
    Value *x = uncentred(b, scaled, axes);
    const char *op_type = x ? "LayerNormalization" : "RMSNormalization";
    Shape shape = value_shape(b, scaled), normalized = shape_slice(shape, shape.rank - axes, shape.rank);
    Dim count = shape_elements(normalized);
    if (!target_has(b, op_type) || output_shape(s, 0).rank != shape.rank || !shape_is_static(normalized) ||
        !dim_is_constant(count) || count.value < 1 ||
        count.value > (is_scaled_next(b, s, normalized) ? MAX_READ_ELEMENTS : MOST_STORED_ONES) ||
        !may_compute(b, (size_t)count.value))
        return NULL;
    Arena scratch = {0};
    double *ones = NEW_ARRAY(&scratch, double, (size_t)count.value);
    for (int64_t i = 0; i < count.value; i++)
        ones[i] = 1;
    int64_t dims[MAX_RANK];
    Value *scale = const_reals(b, output_element(s, 0), static_dims(normalized, dims), ones);
    arena_free(&scratch);
    return EMIT_WITH(b, op_type, ATTRS(INT_ATTR("axis", -axes), FLOAT_ATTR("epsilon", (float)epsilon)), x ? x : scaled,
                     scale);
}

// The fused operators compute in float, which a double would notice.
Value *fuse_norm(Builder *b, Site *s) {
    if (target_opset(b) < 17 || (output_element(s, 0) != ELEMENT_FLOAT && output_element(s, 0) != ELEMENT_FLOAT16))
        return NULL;
    if (same_text(s->node->op_type, "Div"))
        return emit_norm(b, s, input_value(s, 0), input_value(s, 1));
    size_t factor = inverted(b, input_value(s, 1)) != NULL;
    return emit_norm(b, s, input_value(s, !factor), inverted(b, input_value(s, factor)));
}

// The node's operand that has the shape of the scale of the normalization that gives its other one; or NULL.
static Value *parameter_for(const Builder *b, const Site *s, const char *op_type, Site *norm) {
    for (size_t i = 0; i < 2; i++)
        if (is_sole_result_of(b, input_value(s, i), op_type, norm) && norm->node->graph == s->node->graph &&
            !value_at(norm->node->inputs, 2) && shape_same(input_shape(s, !i), input_shape(norm, 1)) &&
            input_element(norm, 1) == input_element(s, !i) && input_shape(s, !i).rank <= input_shape(s, i).rank)
            return input_value(s, !i);
    return NULL;
}

Value *fuse_norm_scale(Builder *b, Site *s) {
    Site norm;
    Value *scale = parameter_for(b, s, "LayerNormalization", &norm);
    scale = scale ? scale : parameter_for(b, s, "RMSNormalization", &norm);
    if (!scale || !is_filled_with(b, input_value(&norm, 1), 1))
        return NULL;
    return emit_like(b, &norm, inputs_with(b, &norm, 1, scale)).items[0];
}

Value *fuse_norm_bias(Builder *b, Site *s) {
    Site norm;
    Value *bias = parameter_for(b, s, "LayerNormalization", &norm);
    return bias ? emit_like(b, &norm, inputs_with(b, &norm, 2, bias)).items[0] : NULL;
}

static const OpDef rows[] = {
    {"BatchNormalization",
     .patterns = PATTERNS({"fuse-batch-norm", "folds BatchNormalization into the Conv, ConvTranspose or Gemm before it",
                           fuse_batch_norm, .must_shrink = true})},
};

const Family normalize_patterns = FAMILY(ONNX_DOMAIN, rows);
