// ONNX Runtime's products for cuBLASLt are not counted.
#include "mapping/loops/counts.h"

static const OpDef rows[] = {
    {"QOrderedAttention", .macs = uncounted},
    {"QOrderedLongformerAttention", .macs = uncounted},
    {"QOrderedMatMul", .macs = uncounted},
};

const Family microsoft_ordered_loops = FAMILY(MICROSOFT_DOMAIN, rows);
