#include "onnx/weights/roles.h"

static const OpDef rows[] = {
    // A NaN is a missing feature, and a threshold may be anything.
    {"TreeEnsemble", ROLES({COMPARED}, .weights = "leaf_weights")},
    {"TreeEnsembleClassifier",
     ROLES({COMPARED}, .weights = "base_values base_values_as_tensor class_weights class_weights_as_tensor")},
    {"TreeEnsembleRegressor",
     ROLES({COMPARED}, .weights = "base_values base_values_as_tensor target_weights target_weights_as_tensor")},
};

const Family trees_roles = FAMILY(ML_DOMAIN, rows);
