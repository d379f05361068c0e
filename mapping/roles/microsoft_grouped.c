#include "onnx/weights/roles.h"

static const OpDef rows[] = {
    {"GroupQueryAttention", ROLES(.score = "head_sink", SCALES({"k_scale", OUTPUT_SCALE}, {"v_scale", OUTPUT_SCALE}))},
};

const Family microsoft_grouped_roles = FAMILY(MICROSOFT_DOMAIN, rows);
