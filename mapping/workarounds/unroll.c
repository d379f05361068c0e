#include "mapping/workarounds/unroll.h"
#include "mapping/workarounds/forms.h"

enum { PLAIN_GATES = 1, GRU_GATES = 3, LSTM_GATES = 4 };

Layer read_layer(const Site *s) {
    Shape r = input_shape(s, RNN_R);
    if (r.rank != 3 || !shape_is_static(r) || r.dims[2].value < 1)
        return (Layer){0};
    return (Layer){r.dims[0].value, r.dims[1].value / r.dims[2].value, r.dims[2].value};
}

bool runs_backward(const Site *s, int64_t direction) {
    return direction || attr_is(s, "direction", "reverse");
}

bool takes_every_step(const Site *s) {
    Dims lengths;
    if (!has_input(s, RNN_LENGTHS))
        return true;
    if (!input_dims(s, RNN_LENGTHS, &lengths))
        return false;
    EACH (length, lengths)
        if (!dim_same(*length, shape_dim(input_shape(s, RNN_X), attr_int(s, "layout"))))
            return false;
    return true;
}

bool holds_zeros(const Site *s, size_t index) {
    Reals values;
    if (!input_reals(s, index, &values))
        return false;
    EACH (value, values)
        if (*value != 0)
            return false;
    return true;
}

size_t activation_count(Layer layer) {
    return layer.gates == PLAIN_GATES ? 1 : (size_t)layer.gates - 1;
}

const char *usual_activation(Layer layer, size_t place) {
    return place || layer.gates == PLAIN_GATES ? "Tanh" : "Sigmoid";
}

// One direction. States and the shares of gates are [batch, hidden].
typedef struct {
    Builder *b;
    Site *s;
    Layer layer;
    int64_t direction;
    Value *inputs[LSTM_GATES];    // What X and the biases add to each gate: [steps, batch, hidden].
    Value *weights[LSTM_GATES];   // Of the state, transposed.
    Value *peepholes[LSTM_GATES]; // NULL where there is none.
    Value *reset_bias;            // The part of a GRU's bias that its reset gate scales.
    Value *h, *c;
} Pass;

static Value *first_state(const Pass *p, size_t input) {
    if (!has_input(p->s, input) || holds_zeros(p->s, input))
        return NULL;
    return stored_if_known(p->b, EMIT(p->b, "Gather", input_value(p->s, input), const_int(p->b, p->direction)));
}

// The rows of one gate in W, R, B or P.
static Value *block_of(const Pass *p, size_t input, int64_t block) {
    Value *all = input_value(p->s, input);
    if (!all)
        return NULL;
    Value *rows = stored_if_known(p->b, slice(p->b, all, 1, block * p->layer.hidden, (block + 1) * p->layer.hidden));
    rows = stored_if_known(p->b, slice(p->b, rows, 0, p->direction, p->direction + 1));
    if (input != RNN_W && input != RNN_R)
        return rows;
    return stored_if_known(p->b,
                           transpose(p->b, stored_if_known(p->b, squeeze(p->b, rows, INT_LIST(0))), INT_LIST(1, 0)));
}

static Value *sum_of(Builder *b, Value *x, Value *y) {
    return x && y ? EMIT(b, "Add", x, y) : x ? x : y;
}

static Value *product_of(Builder *b, const char *op_type, Value *x, Value *y) {
    return x && y ? stored_if_known(b, EMIT(b, op_type, x, y)) : NULL;
}

// A state that is NULL holds zeros.
static Pass start_pass(Builder *b, Site *s, int64_t direction) {
    Pass p = {b, s, read_layer(s), direction};
    for (int64_t gate = 0; gate < p.layer.gates; gate++) {
        Value *bias = block_of(&p, RNN_B, gate), *of_state = block_of(&p, RNN_B, p.layer.gates + gate);
        if (gate == 2 && attr_int(s, "linear_before_reset"))
            p.reset_bias = of_state;
        else
            bias = stored_if_known(b, sum_of(b, bias, of_state));
        p.inputs[gate] = sum_of(b, EMIT(b, "MatMul", input_value(s, RNN_X), block_of(&p, RNN_W, gate)), bias);
        p.weights[gate] = block_of(&p, RNN_R, gate);
        p.peepholes[gate] = gate < 3 ? block_of(&p, RNN_PEEPHOLES, gate) : NULL;
    }
    p.h = first_state(&p, RNN_INITIAL_H);
    p.c = first_state(&p, RNN_INITIAL_C);
    return p;
}

// Runtimes differ on which alpha and beta go with which activation, so those that take any are left alone.
static Value *activated(const Pass *p, size_t place, Value *x) {
    static const char *const plain[] = {"Relu", "Sigmoid", "Softplus", "Softsign", "Tanh"};
    Strings stated = attr_strings(p->s, "activations");
    size_t index = (size_t)p->direction * activation_count(p->layer) + place;
    if (!has_attr(p->s, "activations"))
        return EMIT(p->b, usual_activation(p->layer, place), x);
    for (size_t i = 0; i < COUNT(plain) && index < stated.count; i++)
        if (bytes_are(stated.items[index], plain[i]))
            return EMIT(p->b, plain[i], x);
    return refuse(p->b, "an activation of it takes parameters");
}

static Value *gate_of(const Pass *p, int64_t step, int gate, size_t activation, Value *of_state) {
    Builder *b = p->b;
    Value *x = sum_of(b, EMIT(b, "Gather", p->inputs[gate], const_int(b, step)), of_state);
    x = sum_of(b, x, product_of(b, "Mul", p->c, p->peepholes[gate]));
    if (has_attr(p->s, "clip"))
        x = EMIT(b, "Clip", x, scalar_like(b, x, -attr_float(p->s, "clip")),
                 scalar_like(b, x, attr_float(p->s, "clip")));
    return activated(p, activation, x);
}

static Value *plain_gate(const Pass *p, int64_t step, int gate, size_t activation) {
    return gate_of(p, step, gate, activation, product_of(p->b, "MatMul", p->h, p->weights[gate]));
}

static Value *rest_of(Builder *b, Value *share) {
    return EMIT(b, "Sub", scalar_like(b, share, 1), share);
}

static void take_gru_step(Pass *p, int64_t step) {
    Builder *b = p->b;
    bool resets_last = attr_int(p->s, "linear_before_reset");
    Value *update = plain_gate(p, step, 0, 0), *reset = p->h || p->reset_bias ? plain_gate(p, step, 1, 0) : NULL;
    Value *kept = product_of(b, "MatMul", resets_last ? p->h : product_of(b, "Mul", reset, p->h), p->weights[2]);
    if (resets_last)
        kept = product_of(b, "Mul", reset, sum_of(b, kept, p->reset_bias));
    Value *fresh = gate_of(p, step, 2, 1, kept);
    fresh = EMIT(b, "Mul", rest_of(b, update), fresh);
    p->h = sum_of(b, fresh, product_of(b, "Mul", update, p->h));
}

static void take_lstm_step(Pass *p, int64_t step) {
    enum { INPUT, OUTPUT, FORGET, CELL };
    Builder *b = p->b;
    Value *input = plain_gate(p, step, INPUT, 0), *fresh = EMIT(b, "Mul", input, plain_gate(p, step, CELL, 1));
    if (p->c) {
        Value *forget = attr_int(p->s, "input_forget") ? rest_of(b, input) : plain_gate(p, step, FORGET, 0);
        fresh = EMIT(b, "Add", fresh, EMIT(b, "Mul", forget, p->c));
    }
    p->c = fresh;
    Value *output = plain_gate(p, step, OUTPUT, 0);
    p->h = EMIT(b, "Mul", output, activated(p, 2, p->c));
}

Value *step_by_step(Builder *b, Site *s) {
    Layer layer = read_layer(s);
    Dim length = shape_dim(input_shape(s, RNN_X), 0);
    if (!layer.hidden || attr_int(s, "layout") || !takes_every_step(s) || !dim_is_constant(length) ||
        length.value < 1 || length.value > MAX_UNROLLED_STEPS)
        return NULL;
    Value *parts[3][2] = {0}, **states = NEW_ARRAY(b->arena, Value *, (size_t)length.value);
    for (int64_t direction = 0; direction < layer.directions && direction < 2; direction++) {
        Pass p = start_pass(b, s, direction);
        for (int64_t i = 0; i < length.value && !b->refusal; i++) {
            int64_t step = runs_backward(s, direction) ? length.value - 1 - i : i;
            if (layer.gates == LSTM_GATES)
                take_lstm_step(&p, step);
            else if (layer.gates == GRU_GATES)
                take_gru_step(&p, step);
            else
                p.h = plain_gate(&p, step, 0, 0);
            states[step] = has_output(s, 0) ? unsqueeze(b, p.h, INT_LIST(0)) : NULL;
        }
        if (has_output(s, 0))
            parts[0][direction] = unsqueeze(b, concat(b, 0, (Values){states, (size_t)length.value}), INT_LIST(1));
        for (size_t i = 1; i < COUNT(parts); i++)
            parts[i][direction] = has_output(s, i) ? unsqueeze(b, i == 1 ? p.h : p.c, INT_LIST(0)) : NULL;
    }
    for (size_t i = 0; i < COUNT(parts); i++)
        if (has_output(s, i))
            give(b, i, concat(b, i ? 0 : 1, (Values){parts[i], (size_t)layer.directions}));
    return NULL;
}
