// Other forms of recurrent layers, for targets.
#include "mapping/opsets/recurrent.h"
#include "mapping/workarounds/forms.h"
#include "mapping/workarounds/unroll.h"

static bool has_usual_activations(Site *s, Layer layer) {
    Strings stated = attr_strings(s, "activations");
    for (size_t i = 0; i < stated.count; i++)
        if (!bytes_are(stated.items[i], usual_activation(layer, i % activation_count(layer))))
            return false;
    return true;
}

// States hidden_size, and leaves out what changes nothing.
static Value *in_usual_words(Builder *b, Site *s) {
    Layer layer = read_layer(s);
    if (!layer.hidden)
        return NULL;
    if (!has_attr(s, "hidden_size"))
        set_attr(b, INT_ATTR("hidden_size", layer.hidden));
    if (has_attr(s, "activations") && has_usual_activations(s, layer))
        drop_attr(b, "activations");
    if (has_input(s, RNN_LENGTHS) && takes_every_step(s))
        set_input(b, RNN_LENGTHS, NULL);
    if (has_input(s, RNN_PEEPHOLES) && holds_zeros(s, RNN_PEEPHOLES))
        set_input(b, RNN_PEEPHOLES, NULL);
    return NULL;
}

static Value *zeros(Builder *b, Site *s, Value *sizes) {
    return stored_if_known(b, EMIT(b, "Expand", scalar_like(b, input_value(s, RNN_X), 0), sizes));
}

// Zeros for the bias and the first states, where it has none.
static Value *with_every_input(Builder *b, Site *s) {
    Layer layer = read_layer(s);
    if (!layer.hidden || attr_int(s, "layout"))
        return NULL;
    if (!has_input(s, RNN_B))
        set_input(b, RNN_B, zeros(b, s, INTS(b, layer.directions, 2 * layer.gates * layer.hidden)));
    for (size_t i = RNN_INITIAL_H; i <= RNN_INITIAL_C && i < s->op->signature->inputs.count; i++)
        if (!has_input(s, i)) {
            Value *batch = sizes_of(b, input_value(s, RNN_X), 1, 2);
            set_input(b, i, zeros(b, s, concat(b, 0, VALUES(INTS(b, layer.directions), batch, INTS(b, layer.hidden)))));
        }
    return NULL;
}

static Values with_outputs(Builder *b, Site *s, size_t count) {
    return emit(b, (NodeSpec){s->node->op_type, s->node->inputs, s->attributes, count});
}

// Y_h is what each direction wrote to Y last.
static bool sequence_tells_states(Site *s) {
    Dim length = shape_dim(input_shape(s, RNN_X), 0);
    return has_output(s, 1) && !has_output(s, 2) && !attr_int(s, "layout") && takes_every_step(s) &&
           dim_is_constant(length) && length.value > 0;
}

static Value *with_state_from_sequence(Builder *b, Site *s) {
    Layer layer = read_layer(s);
    Dim length = shape_dim(input_shape(s, RNN_X), 0);
    if (!layer.hidden || !sequence_tells_states(s))
        return NULL;
    Value *y = with_outputs(b, s, 1).items[0], *last[2];
    for (int64_t direction = 0; direction < layer.directions && direction < 2; direction++) {
        Value *own = layer.directions > 1 ? slice(b, y, 1, direction, direction + 1) : y;
        last[direction] = EMIT(b, "Gather", own, const_int(b, runs_backward(s, direction) ? 0 : length.value - 1));
    }
    give(b, 1, concat(b, 0, (Values){last, (size_t)layer.directions}));
    return has_output(s, 0) ? y : NULL;
}

static Value *with_every_output(Builder *b, Site *s) {
    size_t count = s->op->signature->outputs.count, given = 0;
    for (size_t i = 0; i < count; i++)
        given += has_output(s, i);
    if (given == count)
        return NULL;
    Values outputs = with_outputs(b, s, count);
    for (size_t i = 0; i < count; i++)
        if (has_output(s, i))
            give(b, i, outputs.items[i]);
    return NULL;
}

static Value *backward(Builder *b, Site *s, Value *x) {
    Value *last = plus(b, size_of(b, input_value(s, RNN_X), 0), -1), *before = const_int(b, -1);
    return EMIT(b, "Gather", x, stored_if_known(b, EMIT(b, "Range", last, before, before)));
}

static Values one_direction(Builder *b, Site *s, int64_t direction) {
    Value *inputs[RNN_PEEPHOLES + 1] = {input_value(s, RNN_X)};
    if (runs_backward(s, direction))
        inputs[RNN_X] = backward(b, s, inputs[RNN_X]);
    for (size_t i = RNN_W; i < COUNT(inputs); i++)
        if (i != RNN_LENGTHS && has_input(s, i))
            inputs[i] = stored_if_known(b, slice(b, input_value(s, i), 0, direction, direction + 1));
    Attribute *attributes = NEW_ARRAY(b->arena, Attribute, s->attributes.count);
    size_t count = 0, each = activation_count(read_layer(s));
    EACH (attribute, s->attributes) {
        attributes[count] = *attribute;
        if (same_text(attribute->name, "activations"))
            attributes[count] =
                STRINGS_ATTR("activations", ((Strings){attribute->strings.items + (size_t)direction * each, each}));
        count += !same_text(attribute->name, "direction");
    }
    NodeSpec spec = {s->node->op_type, {inputs, input_count(s)}, {attributes, count}, output_count(s)};
    if (!sequence_tells_states(s))
        return emit(b, spec);
    spec.output_count = 1;
    Value **outputs = NEW_ARRAY(b->arena, Value *, 2);
    outputs[0] = emit(b, spec).items[0];
    outputs[1] = EMIT(b, "Gather", outputs[0], const_int(b, input_shape(s, RNN_X).dims[0].value - 1));
    return (Values){outputs, 2};
}

// A forward layer for each direction.
static Value *forward_only(Builder *b, Site *s) {
    Layer layer = read_layer(s);
    if (!layer.hidden || !runs_backward(s, layer.directions - 1) || attr_int(s, "layout") || !takes_every_step(s) ||
        has_attr(s, "activation_alpha") || has_attr(s, "activation_beta") ||
        (has_attr(s, "activations") &&
         attr_strings(s, "activations").count < (size_t)layer.directions * activation_count(layer)))
        return NULL;
    Value *parts[3][2] = {0};
    for (int64_t direction = 0; direction < layer.directions && direction < 2; direction++) {
        Values outputs = one_direction(b, s, direction);
        for (size_t i = 0; i < outputs.count && i < COUNT(parts); i++)
            parts[i][direction] = outputs.items[i];
        if (has_output(s, 0) && runs_backward(s, direction))
            parts[0][direction] = backward(b, s, parts[0][direction]);
    }
    for (size_t i = 0; i < COUNT(parts); i++)
        if (has_output(s, i))
            give(b, i, concat(b, i ? 0 : 1, (Values){parts[i], (size_t)layer.directions}));
    return NULL;
}

static const Adapter forms[] = {in_usual_words,    with_steps_first, with_every_input, with_state_from_sequence,
                                with_every_output, forward_only,     step_by_step,     NULL};

static const OpDef rows[] = {
    {"GRU", .workarounds = forms, .spare_outputs = 1U << 1},
    {"LSTM", .workarounds = forms, .spare_outputs = 1U << 1 | 1U << 2},
    {"RNN", .workarounds = forms},
};

const Family recurrent_workarounds = FAMILY(ONNX_DOMAIN, rows);
