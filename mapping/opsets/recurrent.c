// Recurrent layers between opsets.
#include "mapping/opsets/recurrent.h"

// `output_sequence` only allowed a runtime to leave Y out, so it changes no result.
static Value *without_output_sequence(Builder *b, Site *s) {
    (void)s;
    drop_attr(b, "output_sequence");
    return NULL;
}

// The default of the oldest GRU is misspelt, and must not be carried over.
static Value *with_direction(Builder *b, Site *s) {
    if (!has_attr(s, "direction"))
        set_attr(b, STRING_ATTR("direction", "forward"));
    return NULL;
}

// Before opset 14 the batch is never the first axis.
Value *with_steps_first(Builder *b, Site *s) {
    if (!attr_int(s, "layout"))
        return NULL;
    drop_attr(b, "layout");
    const size_t batched[] = {0, input_named(s, "initial_h"), input_named(s, "initial_c")};
    for (size_t i = 0; i < COUNT(batched); i++)
        if (has_input(s, batched[i]))
            set_input(b, batched[i], transpose(b, input_value(s, batched[i]), INT_LIST(1, 0, 2)));
    Values outputs = emit_step(b);
    for (size_t i = 0; i < outputs.count; i++)
        if (has_output(s, i))
            give(b, i, transpose(b, outputs.items[i], i ? INT_LIST(1, 0, 2) : INT_LIST(2, 0, 1, 3)));
    return NULL;
}

static const OpDef rows[] = {
    {"GRU", .since = 3, .up = with_direction},       {"GRU", .since = 7, .up = without_output_sequence},
    {"GRU", .since = 14, .down = with_steps_first},  {"LSTM", .since = 7, .up = without_output_sequence},
    {"LSTM", .since = 14, .down = with_steps_first}, {"RNN", .since = 7, .up = without_output_sequence},
    {"RNN", .since = 14, .down = with_steps_first},
};

const Family recurrent_opsets = FAMILY(ONNX_DOMAIN, rows);
