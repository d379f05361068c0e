// Simpler forms of padding.
#include "mapping/patterns/match.h"

static Value *remove_pad(Builder *b, Site *s) {
    (void)b;
    Ints pads;
    bool is_none = setting_ints(s, "pads", &pads) == KNOWN;
    EACH (pad, pads)
        is_none &= !*pad;
    return is_none ? input_value(s, 0) : NULL;
}

static const OpDef rows[] = {
    {"Pad", .patterns = PATTERNS({REMOVE_NO_OPS, remove_pad})},
};

const Family pad_patterns = FAMILY(ONNX_DOMAIN, rows);
