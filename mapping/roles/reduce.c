#include "onnx/weights/roles.h"

static Role top_role(const Site *s, size_t input) {
    return input ? MIXED : attr_int_or(s, "largest", 1) ? GREATEST : LEAST;
}

static const OpDef rows[] = {
    {"ArgMax", ROLES({COMPARED})},       {"ArgMin", ROLES({COMPARED})},
    {"CumSum", ROLES({ADDED})},          {"ReduceLogSumExp", ROLES({GREATEST})},
    {"ReduceMax", ROLES({GREATEST})},    {"ReduceMean", ROLES({ADDED})},
    {"ReduceMin", ROLES({LEAST})},       {"ReduceSum", ROLES({ADDED})},
    {"TopK", ROLES(.decide = top_role)}, {"Unique", ROLES({KEPT})},
};

const Family reduce_roles = FAMILY(ONNX_DOMAIN, rows);
