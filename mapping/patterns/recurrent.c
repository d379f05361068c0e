// Simpler forms of the recurrent operators.
#include "mapping/patterns/match.h"

static Value *drop_zero_state(Builder *b, Site *s) {
    size_t state = input_named(s, "initial_h");
    if (!is_filled_with(b, input_value(s, state), 0))
        state = input_named(s, "initial_c");
    if (!is_filled_with(b, input_value(s, state), 0))
        return NULL;
    Values outputs = emit_like(b, s, inputs_with(b, s, state, NULL));
    for (size_t i = 0; i < outputs.count; i++)
        give(b, i, outputs.items[i]);
    return NULL;
}

#define DROP_ZERO_STATES                                                                                               \
    .patterns = PATTERNS({"drop-zero-states", "leaves out a recurrent state that starts at zero", drop_zero_state})

static const OpDef rows[] = {
    {"GRU", DROP_ZERO_STATES},
    {"LSTM", DROP_ZERO_STATES},
    {"RNN", DROP_ZERO_STATES},
};

const Family recurrent_patterns = FAMILY(ONNX_DOMAIN, rows);
