// The axes of classical models, which take one sample a row.
#include "mapping/axes/apart.h"

static AxisSet beside_features(const Site *s, size_t input) {
    return input ? EVERY_AXIS : leading_axes(s, 0);
}

// The rows become the items of a sequence, whose length no shape shows.
static Value *map_each_row(Builder *b, Site *s) {
    if (!(followed_axes(b, input_value(s, 0)) & ~leading_axes(s, 0)))
        vouch(b);
    return NULL;
}

static const OpDef rows[] = {
    {"ArrayFeatureExtractor", AXES(beside_features)},
    {"FeatureVectorizer", AXES(leading_axes)},
    {"Imputer", AXES(leading_axes)},
    {"LinearClassifier", AXES(leading_axes)},
    {"LinearRegressor", AXES(leading_axes)},
    {"Normalizer", AXES(leading_axes)},
    {"OneHotEncoder", AXES(every_axis)},
    {"SVMClassifier", AXES(leading_axes)},
    {"SVMRegressor", AXES(leading_axes)},
    {"Scaler", AXES(leading_axes)},
    {"ZipMap", AXES(.follow = map_each_row)},
};

const Family ml_axes = FAMILY(ML_DOMAIN, rows);
