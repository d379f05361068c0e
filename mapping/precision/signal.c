#include "onnx/precision/numerics.h"

static const OpDef rows[] = {
    {"BlackmanWindow", NUMERICS(BOUNDS, FOR_EXACT)},  {"DFT", NUMERICS(GROWS)},
    {"HammingWindow", NUMERICS(BOUNDS, FOR_EXACT)},   {"HannWindow", NUMERICS(BOUNDS, FOR_EXACT)},
    {"MelWeightMatrix", NUMERICS(BOUNDS, FOR_EXACT)}, {"STFT", NUMERICS(GROWS)},
};

const Family signal_precision = FAMILY(ONNX_DOMAIN, rows);
