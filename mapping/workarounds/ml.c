// Features, linear models and support vectors in the operators of ai.onnx, for targets without ai.onnx.ml.
#include "mapping/opsets/ml.h"
#include "mapping/opsets/numbers.h"
#include "mapping/workarounds/forms.h"

#include <math.h>

// A list with a number for each feature, or one for all.
static Value *per_feature(Builder *b, Site *s, const char *name) {
    Reals list = attr_reals(b, s, name);
    return const_reals(b, ELEMENT_FLOAT, list.count == 1 ? (Ints){0} : INT_LIST((int64_t)list.count), list.items);
}

static Value *float_input(Builder *b, Site *s) {
    return cast_to(b, input_value(s, 0), ELEMENT_FLOAT);
}

// Past rank 2, runtimes disagree on which axis holds the features.
static bool has_plain_features(const Site *s) {
    return input_shape(s, 0).rank == 1 || input_shape(s, 0).rank == 2;
}

// Doubles are rounded last.
static Value *scale_by_arithmetic(Builder *b, Site *s) {
    if (!has_plain_features(s))
        return NULL;
    Value *x = input_element(s, 0) == ELEMENT_DOUBLE ? input_value(s, 0) : float_input(b, s);
    if (attr_floats(s, "offset").count)
        x = EMIT(b, "Sub", x, stored_if_known(b, cast_to(b, per_feature(b, s, "offset"), value_element(b, x))));
    if (attr_floats(s, "scale").count)
        x = EMIT(b, "Mul", x, stored_if_known(b, cast_to(b, per_feature(b, s, "scale"), value_element(b, x))));
    return as_result(b, x);
}

static Value *binarize_by_comparing(Builder *b, Site *s) {
    if (!element_is_float(input_element(s, 0)))
        return NULL;
    return as_result(b, with_number(b, "Greater", input_value(s, 0), attr_float(s, "threshold")));
}

// A vector, such as a classifier's labels, is read along its only axis.
static Value *extract_from_a_vector(Builder *b, Site *s) {
    if (input_shape(s, 0).rank != 1)
        return NULL;
    Value *indices = stored_if_known(b, EMIT(b, "Reshape", input_value(s, 1), INTS(b, -1, 1)));
    Value *column = stored_if_known(b, unsqueeze(b, input_value(s, 0), INT_LIST(1)));
    return EMIT(b, "Reshape", EMIT(b, "Gather", column, indices), INTS(b, 1, -1));
}

// Runtimes make a row of a list.
static Value *extract_by_gathering(Builder *b, Site *s) {
    if (!input_shape(s, 0).ranked)
        return NULL;
    Value *x = raised(b, input_value(s, 0), 2), *indices = input_value(s, 1);
    if (input_shape(s, 1).rank != 1)
        indices = stored_if_known(b, EMIT(b, "Reshape", indices, INTS(b, -1)));
    return EMIT_WITH(b, "Gather", ATTRS(INT_ATTR("axis", value_shape(b, x).rank - 1)), x, indices);
}

// Of a category that is listed twice, only one place would be hot.
static Value *encode_by_comparing(Builder *b, Site *s) {
    Ints categories = attr_ints(s, "cats_int64s");
    Table seen = {0};
    EACH (category, categories)
        table_mark(b->arena, &seen, category, sizeof *category);
    if (!categories.count || seen.count < categories.count)
        return NULL;
    Value *column = unsqueeze(b, cast_to(b, input_value(s, 0), ELEMENT_INT64), INT_LIST(rank_of(b, input_value(s, 0))));
    return as_result(b, EMIT(b, "Equal", column, const_ints(b, categories)));
}

static Value *impute_by_choosing(Builder *b, Site *s) {
    if (input_element(s, 0) != ELEMENT_FLOAT || !has_plain_features(s) || !attr_floats(s, "imputed_value_floats").count)
        return NULL;
    Value *x = input_value(s, 0);
    float replaced = attr_float(s, "replaced_value_float");
    Value *is_missing = isnan(replaced) ? EMIT(b, "IsNaN", x) : with_number(b, "Equal", x, replaced);
    return EMIT(b, "Where", is_missing, per_feature(b, s, "imputed_value_floats"), x);
}

// A sample whose norm is 0 stays as it is.
static Value *normalize_by_dividing(Builder *b, Site *s) {
    if (!has_plain_features(s))
        return NULL;
    const char *op_type = attr_is(s, "norm", "MAX") ? "ReduceMax" : attr_is(s, "norm", "L1") ? "ReduceL1" : "ReduceL2";
    Value *x = float_input(b, s), *norm = reduce(b, op_type, x, INT_LIST(-1), true);
    return EMIT(b, "Div", x, EMIT(b, "Where", with_number(b, "Equal", norm, 0), scalar_like(b, x, 1), norm));
}

static Value *linear_scores(Builder *b, Site *s, size_t rows) {
    Reals weights = attr_reals(b, s, "coefficients"), intercepts = attr_reals(b, s, "intercepts");
    if (!has_plain_features(s) || !rows || !weights.count || weights.count % rows)
        return refuse(b, "its features or coefficients are not known");
    size_t features = weights.count / rows;
    double *columns = NEW_ARRAY(b->arena, double, weights.count);
    for (size_t i = 0; i < weights.count; i++)
        columns[i % features * rows + i / features] = weights.items[i];
    Value *scores = EMIT(b, "MatMul", raised(b, float_input(b, s), 2),
                         const_reals(b, ELEMENT_FLOAT, INT_LIST((int64_t)features, (int64_t)rows), columns));
    return intercepts.count ? EMIT(b, "Add", scores, per_feature(b, s, "intercepts")) : scores;
}

static Value *regress_by_product(Builder *b, Site *s) {
    return attr_is(s, "post_transform", "NONE") ? linear_scores(b, s, (size_t)attr_int(s, "targets")) : NULL;
}

// Runtimes disagree on the scores where one row serves two classes.
static Value *classify_by_product(Builder *b, Site *s) {
    Ints labels = attr_ints(s, "classlabels_ints");
    if (labels.count < 2 || attr_floats(s, "intercepts").count != labels.count)
        return NULL;
    Value *scores = linear_scores(b, s, labels.count);
    if (attr_is(s, "post_transform", "SOFTMAX"))
        give(b, 1, EMIT_WITH(b, "Softmax", ATTRS(INT_ATTR("axis", 1)), scores));
    else if (attr_is(s, "post_transform", "LOGISTIC"))
        give(b, 1, EMIT(b, "Sigmoid", scores));
    else if (attr_is(s, "post_transform", "NONE"))
        give(b, 1, scores);
    Value *best = EMIT_WITH(b, "ArgMax", ATTRS(INT_ATTR("axis", 1), INT_ATTR("keepdims", 0)), scores);
    return EMIT(b, "Gather", const_ints(b, labels), best);
}

// Between each sample and each support vector. Distances come from differences, as products would cancel.
static Value *kernel_matrix(Builder *b, Site *s, int64_t count) {
    Reals vectors = attr_reals(b, s, "support_vectors"), parameters = attr_reals(b, s, "kernel_params");
    if (!vectors.count || vectors.count % (size_t)count || parameters.count != 3)
        return refuse(b, "its support vectors or kernel parameters are not known");
    double gamma = parameters.items[0], offset = parameters.items[1], degree = parameters.items[2];
    Value *x = raised(b, float_input(b, s), 2),
          *table = const_reals(b, ELEMENT_FLOAT, INT_LIST(count, (int64_t)vectors.count / count), vectors.items);
    if (attr_is(s, "kernel_type", "RBF")) {
        Value *gaps =
            EMIT(b, "Sub", unsqueeze(b, x, INT_LIST(1)), stored_if_known(b, unsqueeze(b, table, INT_LIST(0))));
        Value *distances = reduce(b, "ReduceSum", EMIT(b, "Mul", gaps, gaps), INT_LIST(2), false);
        return EMIT(b, "Exp", with_number(b, "Mul", distances, -gamma));
    }
    Value *products = EMIT(b, "MatMul", x, stored_if_known(b, transpose(b, table, INT_LIST(1, 0))));
    if (attr_is(s, "kernel_type", "LINEAR"))
        return products;
    products = with_number(b, "Add", with_number(b, "Mul", products, gamma), offset);
    return attr_is(s, "kernel_type", "POLY") ? with_number(b, "Pow", products, degree) : EMIT(b, "Tanh", products);
}

static Value *regress_by_kernel(Builder *b, Site *s) {
    int64_t count = attr_int(s, "n_supports");
    Reals weights = attr_reals(b, s, "coefficients"), rho = attr_reals(b, s, "rho");
    if (!has_plain_features(s) || count <= 0 || weights.count != (size_t)count || rho.count != 1 ||
        attr_int(s, "one_class") || !attr_is(s, "post_transform", "NONE"))
        return NULL;
    Value *kernels = kernel_matrix(b, s, count);
    Value *sums = EMIT(b, "MatMul", kernels, const_reals(b, ELEMENT_FLOAT, INT_LIST(count, 1), weights.items));
    return with_number(b, "Add", sums, rho.items[0]);
}

static const OpDef rows[] = {
    {"ArrayFeatureExtractor", .workarounds = WORKAROUNDS(extract_by_gathering, extract_from_a_vector)},
    {"Binarizer", .workarounds = WORKAROUNDS(binarize_by_comparing)},
    {"Imputer", .workarounds = WORKAROUNDS(impute_by_choosing)},
    {"LinearClassifier", .workarounds = WORKAROUNDS(classify_by_product)},
    {"LinearRegressor", .workarounds = WORKAROUNDS(regress_by_product)},
    {"Normalizer", .workarounds = WORKAROUNDS(normalize_by_dividing)},
    {"OneHotEncoder", .workarounds = WORKAROUNDS(encode_by_comparing)},
    {"SVMRegressor", .workarounds = WORKAROUNDS(regress_by_kernel)},
    {"Scaler", .workarounds = WORKAROUNDS(scale_by_arithmetic)},
};

const Family ml_workarounds = FAMILY(ML_DOMAIN, rows);
