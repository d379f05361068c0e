#include "onnx/weights/roles.h"

static const OpDef rows[] = {
    {"PackedAttention", ROLES(.score = "attention_bias")},
    {"PackedMultiHeadAttention", ROLES(.score = "attention_bias")},
};

const Family microsoft_packed_roles = FAMILY(MICROSOFT_DOMAIN, rows);
