#include "onnx/precision/numerics.h"

static const OpDef rows[] = {
    {"ConcatFromSequence", NUMERICS(MOVES)}, {"Optional", NUMERICS(MOVES)},
    {"OptionalGetElement", NUMERICS(MOVES)}, {"SequenceAt", NUMERICS(MOVES)},
    {"SequenceConstruct", NUMERICS(MOVES)},  {"SequenceEmpty", NUMERICS(.typed_by = "dtype")},
    {"SequenceErase", NUMERICS(MOVES)},      {"SequenceInsert", NUMERICS(MOVES)},
    {"SplitToSequence", NUMERICS(MOVES)},
};

const Family sequence_precision = FAMILY(ONNX_DOMAIN, rows);
