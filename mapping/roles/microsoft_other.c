#include "onnx/weights/roles.h"

static const OpDef rows[] = {
    {"IsAllFinite", ROLES(.others = IGNORED)}, {"MurmurHash3", ROLES(.others = IGNORED)},
    {"Pad", ROLES({JOINED, MIXED, FILLS})},    {"TorchEmbedding", ROLES({PICKED})},
    {"UnfoldTensor", ROLES({PICKED})},
};

const Family microsoft_other_roles = FAMILY(MICROSOFT_DOMAIN, rows);
