#include "onnx/weights/roles.h"

// In training, the batch has its own statistics, and the stored ones are only updated.
static Role batch_norm_role(const Site *s, size_t input) {
    enum { INPUT_VARIANCE = 4 };
    bool trains = s->version < 14 ? has_output(s, 1) : attr_int(s, "training_mode") != 0;
    return input == INPUT_VARIANCE && !trains ? VARIANCE : WEIGHTED;
}

static const OpDef rows[] = {
    {"BatchNormalization", ROLES(.epsilon = "epsilon", .decide = batch_norm_role)},
};

const Family normalize_roles = FAMILY(ONNX_DOMAIN, rows);
