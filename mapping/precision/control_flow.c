#include "onnx/precision/numerics.h"

// The trip count and the condition come first, and the body gives a condition too.
static Numerics loop_numerics(const Site *s) {
    return (Numerics){CONTROLS, .carried = {2, 1, input_count(s) > 2 ? input_count(s) - 2 : 0}};
}

// Version 8 has the lengths of the sequences as its first input.
static Numerics scan_numerics(const Site *s) {
    int64_t states = (int64_t)input_count(s) - (s->version < 9) - attr_int(s, "num_scan_inputs");
    return (Numerics){CONTROLS, .carried = {.count = states > 0 ? (size_t)states : 0}};
}

static const OpDef rows[] = {
    {"If", NUMERICS(CONTROLS)},
    {"Loop", NUMERICS(.decide = loop_numerics)},
    {"Scan", NUMERICS(.decide = scan_numerics)},
    {"SequenceMap", NUMERICS(CONTROLS)},
};

const Family control_flow_precision = FAMILY(ONNX_DOMAIN, rows);
