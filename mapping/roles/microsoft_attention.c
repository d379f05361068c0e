#include "onnx/weights/roles.h"

static const OpDef rows[] = {
    {"LongformerAttention", ROLES(.score = "mask")},
    {"QAttention",
     ROLES(SCALES({"input_scale", INPUT_SCALE}, {"weight_scale", INPUT_SCALE, "weight", "weight_zero_point", -1}))},
    {"RelativePositionBias", ROLES({PICKED})},
};

const Family microsoft_attention_roles = FAMILY(MICROSOFT_DOMAIN, rows);
