// ONNX Runtime's attention without padding is not counted.
#include "mapping/loops/counts.h"

static const OpDef rows[] = {
    {"PackedAttention", .macs = uncounted},
    {"PackedMultiHeadAttention", .macs = uncounted},
};

const Family microsoft_packed_loops = FAMILY(MICROSOFT_DOMAIN, rows);
