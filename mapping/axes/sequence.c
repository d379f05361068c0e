// The axes of the tensors in a sequence.
#include "mapping/axes/apart.h"

static const OpDef rows[] = {
    {"SequenceAt", AXES(every_axis)},
    {"SplitToSequence", AXES(except_axis)},
};

const Family sequence_axes = FAMILY(ONNX_DOMAIN, rows);
