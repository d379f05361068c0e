// The calls of classical models that work on numbers.
#include "mapping/ops/lists.h"
#include "mapping/pytorch/cast.h"

#include <math.h>

static const char *list_tensor(Call *c, const char *name) {
    return py(c, "torch.tensor(%s, device=x0.device)", py_template(c, py(c, "$%s", name)));
}

// A list with a value for each feature, or one for all.
static const char *per_feature(Call *c, const char *name) {
    Floats floats = attr_floats(c->site, name);
    Ints ints = attr_ints(c->site, name);
    if (floats.count + ints.count == 1)
        return floats.count ? py_float(c, floats.items[0]) : py_int(c, ints.items[0]);
    if (!floats.count && !ints.count)
        no_call(c, "It has no values in '%s'.", name);
    else if (!input_shape(c->site, 0).ranked || input_shape(c->site, 0).rank > 2)
        no_call(c, "Runtimes differ on which axis holds the features, unless the input is known to have at most two.");
    return list_tensor(c, name);
}

static const char *write_scaler(Call *c, Site *s) {
    (void)s;
    return py(c, "(%s - %s) * %s", py_single(c, 0), per_feature(c, "offset"), per_feature(c, "scale"));
}

static const char *write_imputer(Call *c, Site *s) {
    bool floats = list_length(s, "imputed_value_floats");
    const char *missing = !floats                                        ? "x0 == $replaced_value_int64"
                          : isnan(attr_float(s, "replaced_value_float")) ? "x0.isnan()"
                                                                         : "x0 == $replaced_value_float";
    return py(c, "torch.where(%s, %s, x0).to(x0.dtype)", py_template(c, missing),
              per_feature(c, floats ? "imputed_value_floats" : "imputed_value_int64s"));
}

static const char *write_normalizer(Call *c, Site *s) {
    const char *x = py_single(c, 0);
    const char *norm = attr_is(s, "norm", "MAX")
                           ? py(c, "%s.amax(-1, keepdim=True)", x)
                           : py(c, "%s.norm(%d, -1, keepdim=True)", x, attr_is(s, "norm", "L1") ? 1 : 2);
    return py(c, "(lambda n: %s / n.masked_fill(n == 0, 1))(%s)", x, norm);
}

static const char *write_one_hot_encoder(Call *c, Site *s) {
    if (!list_length(s, "cats_int64s"))
        return no_call(c, "PyTorch has no tensors of string.");
    return py(c, "(x0.long().unsqueeze(-1) == %s).float()", list_tensor(c, "cats_int64s"));
}

static bool has_distinct_keys(const Site *s) {
    Floats floats = attr_floats(s, "keys_floats");
    Ints ints = attr_ints(s, "keys_int64s");
    size_t count = floats.count ? floats.count : ints.count;
    for (size_t i = 0; i < count; i++) {
        if (floats.count && isnan(floats.items[i]))
            return false;
        for (size_t j = 0; j < i; j++)
            if (floats.count ? floats.items[i] == floats.items[j] : ints.items[i] == ints.items[j])
                return false;
    }
    return count > 0;
}

static const char *write_label_encoder(Call *c, Site *s) {
    const char *keys = list_length(s, "keys_floats") ? "keys_floats" : "keys_int64s";
    bool floats = list_length(s, "values_floats");
    const char *values = floats ? "values_floats" : "values_int64s";
    if (!list_length(s, values) || has_attr(s, "default_tensor") || list_length(s, keys) > MAX_WRITTEN_KEYS ||
        !has_distinct_keys(s))
        return NULL;
    return py(c, "(lambda m: torch.where(m.any(-1), %s[m.int().argmax(-1)], %s))(x0.unsqueeze(-1) == %s)",
              list_tensor(c, values), py_template(c, floats ? "$default_float" : "$default_int64"),
              list_tensor(c, keys));
}

static const char *write_feature_vectorizer(Call *c, Site *s) {
    Ints widths = attr_ints(s, "inputdimensions");
    Buffer parts = {.arena = c->arena};
    for (size_t i = 0; i < widths.count; i++)
        append(&parts, "(x%zu, %s), ", i, py_int(c, widths.items[i]));
    return py(c, "torch.cat([" NN "pad(torch.atleast_2d(x).flatten(1).float(), (0, n))[:, :n] for x, n in (%s)], 1)",
              buffer_text(&parts));
}

static const char *linear_scores(Call *c, Site *s, int64_t rows) {
    return py(c, NN "linear(torch.atleast_2d(%s), %s.reshape(%s, -1)%s)", py_single(c, 0),
              list_tensor(c, "coefficients"), py_int(c, rows),
              list_length(s, "intercepts") ? py(c, ", %s", list_tensor(c, "intercepts")) : "");
}

static const char *transformed(Call *c, const char *scores, int64_t columns) {
    if (attr_is(c->site, "post_transform", "NONE"))
        return scores;
    if (columns > 1 && attr_is(c->site, "post_transform", "SOFTMAX"))
        return py(c, "%s.softmax(1)", scores);
    if (columns > 1 && attr_is(c->site, "post_transform", "LOGISTIC"))
        return py(c, "%s.sigmoid()", scores);
    no_call(c, "PyTorch has nothing that transforms these scores as runtimes do.");
    return "";
}

static const char *write_linear_regressor(Call *c, Site *s) {
    return transformed(c, linear_scores(c, s, attr_int(s, "targets")), attr_int(s, "targets"));
}

static const char *write_linear_classifier(Call *c, Site *s) {
    size_t classes = list_length(s, "classlabels_ints");
    if (classes < 2 || list_length(s, "intercepts") != classes)
        return no_call(c, "torch.nn.Linear gives these scores only if each class has its own row and intercept.");
    const char *label = py(c, "%s[y.argmax(1)]", list_tensor(c, "classlabels_ints"));
    return py(c, "(lambda y: %s)(%s)", PY_OUTPUTS(c, label, transformed(c, "y", (int64_t)classes)),
              linear_scores(c, s, (int64_t)classes));
}

static const OpDef rows[] = {
    {"FeatureVectorizer", .write_call = write_feature_vectorizer},
    {"Imputer", .write_call = write_imputer},
    {"LabelEncoder", .since = 2, .write_call = write_label_encoder},
    {"LinearClassifier", .write_call = write_linear_classifier},
    {"LinearRegressor", .write_call = write_linear_regressor},
    {"Normalizer", .write_call = write_normalizer},
    {"OneHotEncoder", .write_call = write_one_hot_encoder},
    {"Scaler", .write_call = write_scaler},
};

const Family ml_calls = FAMILY(ML_DOMAIN, rows);
