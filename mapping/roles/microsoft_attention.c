#include "onnx/weights/roles.h"

static Role longformer_role(const Site *s, size_t input) {
    return input == input_named(s, "mask") ? SOFTMAXED : DERIVED_ROLE;
}

static const OpDef rows[] = {
    {"LongformerAttention", ROLES(.decide = longformer_role)},
    {"QAttention",
     ROLES(SCALES({"input_scale", INPUT_SCALE}, {"weight_scale", INPUT_SCALE, "weight", "weight_zero_point", -1}))},
    {"RelativePositionBias", ROLES({PICKED})},
};

const Family microsoft_attention_roles = FAMILY(MICROSOFT_DOMAIN, rows);
