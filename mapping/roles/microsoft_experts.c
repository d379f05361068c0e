#include "onnx/weights/roles.h"

static const OpDef rows[] = {
    {"MoE", ROLES({WEIGHTED, SOFTMAXED})},
    {"QMoE",
     ROLES({WEIGHTED, SOFTMAXED}, SCALES({"fc1_scales", INPUT_SCALE, "fc1_experts_weights", .is_packed = true},
                                         {"fc2_scales", INPUT_SCALE, "fc2_experts_weights", .is_packed = true},
                                         {"fc3_scales", INPUT_SCALE, "fc3_experts_weights", .is_packed = true}))},
};

const Family microsoft_experts_roles = FAMILY(MICROSOFT_DOMAIN, rows);
