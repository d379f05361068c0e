#include "onnx/weights/roles.h"

static const OpDef rows[] = {
    {"ConcatFromSequence", ROLES({KEPT})},          {"Optional", ROLES({KEPT})},
    {"OptionalGetElement", ROLES({KEPT})},          {"OptionalHasElement", ROLES({IGNORED})},
    {"SequenceConstruct", ROLES(.others = JOINED)}, {"SequenceInsert", ROLES({JOINED, JOINED})},
    {"SequenceLength", ROLES({IGNORED})},           {"SplitToSequence", ROLES({KEPT})},
};

const Family sequence_roles = FAMILY(ONNX_DOMAIN, rows);
