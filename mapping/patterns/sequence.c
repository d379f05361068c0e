// Reading past sequences and optionals whose items are known.
#include "mapping/patterns/match.h"

// A lowering for opsets without containers does just this.
static Value *read_past(Builder *b, Site *s) {
    return s->op->row.lower(b, s);
}

#define READ_PAST                                                                                                      \
    .patterns = PATTERNS({"skip-containers", "reads the tensors that went into a sequence or an optional", read_past})

static const OpDef rows[] = {
    {"ConcatFromSequence", READ_PAST}, {"OptionalGetElement", READ_PAST}, {"OptionalHasElement", READ_PAST},
    {"SequenceAt", READ_PAST},         {"SequenceLength", READ_PAST},
};

const Family sequence_patterns = FAMILY(ONNX_DOMAIN, rows);
