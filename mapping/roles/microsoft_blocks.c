#include "onnx/weights/roles.h"

static const OpDef rows[] = {
    {"GatherBlockQuantized", ROLES(SCALES({"scales", INPUT_SCALE, "data", "zero_points", 1, "quantize_axis"}))},
    {"MatMulBnb4", ROLES(SCALES({"absmax", INPUT_SCALE, "B", .is_packed = true}))},
    {"MatMulNBits", ROLES(SCALES({"scales", INPUT_SCALE, "B", .is_packed = true, .row_length = "K"}))},
};

const Family microsoft_blocks_roles = FAMILY(MICROSOFT_DOMAIN, rows);
