#include "onnx/weights/roles.h"

// A sink is one more score in the softmax.
static Role grouped_role(const Site *s, size_t input) {
    return input == input_named(s, "head_sink") ? SOFTMAXED : DERIVED_ROLE;
}

static const OpDef rows[] = {
    {"GroupQueryAttention",
     ROLES(.decide = grouped_role, SCALES({"k_scale", OUTPUT_SCALE}, {"v_scale", OUTPUT_SCALE}))},
};

const Family microsoft_grouped_roles = FAMILY(MICROSOFT_DOMAIN, rows);
