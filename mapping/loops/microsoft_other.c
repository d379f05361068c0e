// ONNX Runtime's other operators that multiply are not counted.
#include "mapping/loops/counts.h"

static const OpDef rows[] = {
    {"AttnLSTM", .macs = uncounted},
    {"EPContext", .macs = uncounted},
    {"Snpe", .macs = uncounted},
    {"WordConvEmbedding", .macs = uncounted},
};

const Family microsoft_other_loops = FAMILY(MICROSOFT_DOMAIN, rows);
