// The axes of tree ensembles, which take one sample a row.
#include "mapping/axes/apart.h"

static const OpDef rows[] = {
    {"TreeEnsemble", AXES(leading_axes)},
    {"TreeEnsembleClassifier", AXES(leading_axes)},
    {"TreeEnsembleRegressor", AXES(leading_axes)},
};

const Family trees_axes = FAMILY(ML_DOMAIN, rows);
