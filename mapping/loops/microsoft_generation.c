// ONNX Runtime's searches multiply, but are not counted.
#include "mapping/loops/counts.h"

static const OpDef rows[] = {
    {"BeamSearch", .macs = uncounted},
    {"GreedySearch", .macs = uncounted},
    {"Sampling", .macs = uncounted},
    {"WhisperBeamSearch", .macs = uncounted},
};

const Family microsoft_generation_loops = FAMILY(MICROSOFT_DOMAIN, rows);
