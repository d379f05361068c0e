// The multiply-adds of classical models.
#include "mapping/loops/counts.h"

static Dim macs_of_linear_model(Site *s) {
    return dim_times(shape_dim(output_shape(s, 0), 0), (int64_t)attr_floats(s, "coefficients").count);
}

static const OpDef rows[] = {
    {"LinearClassifier", .macs = macs_of_linear_model},
    {"LinearRegressor", .macs = macs_of_linear_model},
    {"SVMClassifier", .macs = uncounted},
    {"SVMRegressor", .macs = uncounted},
};

const Family ml_loops = FAMILY(ML_DOMAIN, rows);
