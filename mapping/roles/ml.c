#include "onnx/weights/roles.h"

static const OpDef rows[] = {
    {"ArrayFeatureExtractor", ROLES({PICKED})},
    {"Binarizer", ROLES({COMPARED})},
    {"Imputer", ROLES({OPAQUE})},
    {"LabelEncoder", ROLES({OPAQUE})},
    {"LinearClassifier", ROLES(.weights = "coefficients intercepts")},
    {"LinearRegressor", ROLES(.weights = "coefficients intercepts")},
    {"SVMClassifier", ROLES(.weights = "coefficients rho support_vectors")},
    {"SVMRegressor", ROLES(.weights = "coefficients rho support_vectors")},
    {"Scaler", ROLES(.weights = "offset scale")},
};

const Family ml_roles = FAMILY(ML_DOMAIN, rows);
