#include "mapping/axes/recurrent.h"

#include "mapping/axes/rebuild.h"

static int batch_axis(const Site *s, size_t input) {
    return attr_int(s, "layout") || input == input_named(s, "sequence_lens") ? 0 : 1;
}

static bool has_batch(const Site *s, size_t input) {
    return !input || input == input_named(s, "sequence_lens") || input == input_named(s, "initial_h") ||
           input == input_named(s, "initial_c");
}

AxisSet sequences_apart(const Site *s, size_t input) {
    return has_batch(s, input) ? AXIS_BIT(batch_axis(s, input)) : 0;
}

Value *follow_recurrent(Builder *b, Site *s) {
    Shape x = input_shape(s, 0);
    Value **inputs = inputs_to_edit(b), *lengths = input_value(s, input_named(s, "sequence_lens"));
    if (lengths && is_fixed(b, lengths) && is_followed(b, shape_dim(x, 1 - batch_axis(s, 0))))
        return refuse(b, "it has constant sequence_lens, which may hold the old size");
    for (size_t i = 1; i < input_count(s); i++)
        if (has_batch(s, i))
            inputs[i] = widened(b, inputs[i], batch_axis(s, i), shape_dim(x, batch_axis(s, 0)));
    return with_inputs(b, inputs);
}

static const OpDef rows[] = {
    {"GRU", AXES(sequences_apart, ANY_LENGTH, follow_recurrent)},
    {"LSTM", AXES(sequences_apart, ANY_LENGTH, follow_recurrent)},
    {"RNN", AXES(sequences_apart, ANY_LENGTH, follow_recurrent)},
};

const Family recurrent_axes = FAMILY(ONNX_DOMAIN, rows);
