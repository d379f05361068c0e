// The calls of recurrent layers: PyTorch's own where it has the cell, and else a loop over the steps.
#include "mapping/pytorch/module_forms.h"

#include <math.h>
#include <strings.h>

enum { X, W, R, BIAS, LENGTHS, INITIAL_H, INITIAL_C, PEEPHOLES };
enum { MOST_ACTIVATIONS = 3, MOST_DIRECTIONS = 2 };

typedef struct Layer Layer;

typedef struct {
    const char *function;
    const char *order; // Where ONNX has each of PyTorch's gates.
    int gates, states;
    const char *activations[MOST_ACTIVATIONS];
    // The next states, stacked, from the states `s` and the gates' sums `u` over the input.
    const char *(*step)(Call *, const Layer *, int direction);
} CellForm;

struct Layer {
    const CellForm *cell;
    int directions;
    bool reverse, batch_first, usual_activations;
    const char *activations[MOST_DIRECTIONS][MOST_ACTIVATIONS]; // Each a Python function.
};

static const struct {
    const char *name, *function;
    int parameters;
    float alpha, beta; // NaN where there is no default.
} activations[] = {
    {"Relu", "torch.relu"},
    {"Tanh", "torch.tanh"},
    {"Sigmoid", "torch.sigmoid"},
    {"Softsign", NN "softsign"},
    {"Softplus", NN "softplus"},
    {"LeakyRelu", NN "leaky_relu(v, a)", 1, 0.01F},
    {"ThresholdedRelu", NN "threshold(v, a, 0)", 1, 1},
    {"Elu", NN "elu(v, a)", 1, 1},
    {"HardSigmoid", "(a * v + b).clamp(0, 1)", 2, 0.2F, 0.5F},
    {"Affine", "a * v + b", 2, NAN, NAN},
    {"ScaledTanh", "a * torch.tanh(b * v)", 2, NAN, NAN},
};

// Each activation that has a parameter takes the next of the list.
static const char *next_parameter(Call *c, Floats *list, float usual) {
    if (list->count) {
        list->count--;
        return py_float(c, *list->items++);
    }
    if (isnan(usual))
        no_call(c, "An activation lacks a parameter that has no default.");
    return py_float(c, usual);
}

static const char *activation_function(Call *c, const char *name, Floats *alphas, Floats *betas) {
    for (size_t i = 0; i < COUNT(activations); i++) {
        if (strcasecmp(name, activations[i].name) != 0)
            continue;
        if (!activations[i].parameters)
            return activations[i].function;
        const char *alpha = next_parameter(c, alphas, activations[i].alpha);
        const char *beta = activations[i].parameters > 1 ? next_parameter(c, betas, activations[i].beta) : NULL;
        return py(c, "(lambda v, a=%s%s: %s)", alpha, py_keyword(c, "b", beta, NULL), activations[i].function);
    }
    no_call(c, "PyTorch lacks one of its activations.");
    return "";
}

static Layer read_layer(Call *c, Site *s, const CellForm *cell) {
    Layer layer = {cell, attr_is(s, "direction", "bidirectional") ? 2 : 1, attr_is(s, "direction", "reverse"),
                   attr_int(s, "layout"), true};
    Strings names = attr_strings(s, "activations");
    Floats alphas = attr_floats(s, "activation_alpha"), betas = attr_floats(s, "activation_beta");
    size_t next = 0;
    for (int d = 0; d < layer.directions; d++)
        for (int i = 0; i < MOST_ACTIVATIONS && cell->activations[i]; i++, next++) {
            const char *name = next < names.count
                                   ? text_copy(c->arena, names.items[next].data, names.items[next].length)
                                   : cell->activations[i];
            layer.usual_activations &= strcasecmp(name, cell->activations[i]) == 0;
            layer.activations[d][i] = activation_function(c, name, &alphas, &betas);
        }
    return layer;
}

// As [directions, batch, hidden].
static const char *initial_state(Call *c, const Layer *layer, size_t index) {
    if (has_input(c->site, index))
        return py(c, "x%zu%s", index, layer->batch_first ? ".transpose(0, 1).contiguous()" : "");
    return py(c, "x0.new_zeros(%d, x0.shape[%d], %s)", layer->directions, !layer->batch_first, py_size(c, R, 2));
}

// From results that have the steps and directions before the batch.
static const char *outputs(Call *c, const Layer *layer, const char *y, const char *hidden, const char *cell) {
    if (!layer->batch_first)
        return PY_OUTPUTS(c, y, hidden, cell);
    return PY_OUTPUTS(c, py(c, "%s.permute(2, 0, 1, 3)", y), py(c, "%s.transpose(0, 1)", hidden),
                      py(c, "%s.transpose(0, 1)", cell));
}

static const Definition gate_weights = {
    "gate_weights", "def gate_weights(w: Tensor, r: Tensor, b: Tensor | None, order: list[int]) -> list[Tensor]:\n"
                    "    \"\"\"The weights and biases of each direction, with their gates in PyTorch's order.\"\"\"\n"
                    "    parts = (w, r) if b is None else (w, r, *b.chunk(2, dim=1))\n"
                    "    parts = [part.unflatten(1, (len(order), -1))[:, order].flatten(1, 2) for part in parts]\n"
                    "    return [part[direction] for direction in range(len(w)) for part in parts]\n"};

#define SEQUENCE_SHAPES "    \"\"\"Takes x[step, batch, feature], and gives y[step, direction, batch, hidden].\"\"\"\n"
#define FUSED_OPTIONS                                                                                                  \
    "has_biases=b is not None, num_layers=1, dropout=0.0, train=torch.is_grad_enabled(), "                             \
    "bidirectional=len(w) == 2, batch_first=False"
#define WITH_ONE_STATE(name, function, order)                                                                          \
    {                                                                                                                  \
        name,                                                                                                          \
            "def " name "(x: Tensor, w: Tensor, r: Tensor, b: Tensor | None = None, h: Tensor | None = None) -> "      \
            "tuple[Tensor, Tensor]:\n" SEQUENCE_SHAPES                                                                 \
            "    h = x.new_zeros(len(w), x.shape[1], r.shape[2]) if h is None else h\n"                                \
            "    weights = gate_weights(w, r, b, " order ")\n"                                                         \
            "    y, h = " function "(x, h, weights, " FUSED_OPTIONS ")\n"                                              \
            "    return y.unflatten(2, (len(w), -1)).transpose(1, 2), h\n",                                            \
            &gate_weights                                                                                              \
    }

static const struct {
    const char *function;
    Definition definition;
} definitions[] = {
    {"torch.rnn_tanh", WITH_ONE_STATE("rnn_tanh", "torch.rnn_tanh", "[0]")},
    {"torch.rnn_relu", WITH_ONE_STATE("rnn_relu", "torch.rnn_relu", "[0]")},
    {"torch.gru", WITH_ONE_STATE("gru", "torch.gru", "[1, 0, 2]")},
    {"torch.lstm",
     {"lstm",
      "def lstm(x: Tensor, w: Tensor, r: Tensor, b: Tensor | None = None, h: Tensor | None = None, "
      "c: Tensor | None = None) -> tuple[Tensor, Tensor, Tensor]:\n" SEQUENCE_SHAPES
      "    zeros = x.new_zeros(len(w), x.shape[1], r.shape[2])\n"
      "    state = zeros if h is None else h, zeros if c is None else c\n"
      "    weights = gate_weights(w, r, b, [0, 2, 3, 1])\n"
      "    y, h, c = torch.lstm(x, state, weights, " FUSED_OPTIONS ")\n"
      "    return y.unflatten(2, (len(w), -1)).transpose(1, 2), h, c\n",
      &gate_weights}},
};

static const char *defined_layer(Call *c, const Layer *layer, const Definition *definition) {
    const char *call =
        py(c, "%s(x0, x1, x2%s%s%s)", py_defined(c, definition), has_input(c->site, BIAS) ? ", x3" : "",
           py_keyword(c, "h", py_input(c, INITIAL_H), "None"), py_keyword(c, "c", py_input(c, INITIAL_C), "None"));
    return py_named_results(c, call, 1 + (size_t)layer->cell->states);
}

static const char *fused_layer(Call *c, const Layer *layer, const char *function) {
    for (size_t i = 0; i < COUNT(definitions) && c->module && !layer->reverse && !layer->batch_first; i++)
        if (same_text(function, definitions[i].function))
            return defined_layer(c, layer, &definitions[i].definition);
    const CellForm *cell = layer->cell;
    bool biased = has_input(c->site, BIAS), has_cell = cell->states > 1;
    const char *flip = layer->reverse ? ".flip(0)" : "", *state = initial_state(c, layer, INITIAL_H);
    const char *weights =
        py(c, "[%s for d in range(%d) for p in (x1[d], x2[d]%s)]",
           cell->order ? py(c, "p.unflatten(0, (%d, -1))[[%s]].flatten(0, 1)", cell->gates, cell->order) : "p",
           layer->directions, biased ? ", *x3[d].chunk(2)" : "");
    const char *y = py(c, "y%s.unflatten(2, (%d, -1)).transpose(1, 2)", flip, layer->directions);
    return py(c, "(lambda y, h%s: %s)(*%s(x0%s%s, %s, %s, %s, 1, 0.0, torch.is_grad_enabled(), %s, False))",
              has_cell ? ", c" : "", outputs(c, layer, y, "h", "c"), function,
              layer->batch_first ? ".transpose(0, 1)" : "", flip,
              has_cell ? py(c, "(%s, %s)", state, initial_state(c, layer, INITIAL_C)) : state, weights, py_bool(biased),
              py_bool(layer->directions > 1));
}

static const char *gate(Call *c, const char *activation, const char *sum) {
    if (!has_attr(c->site, "clip"))
        return py(c, "%s(%s)", activation, sum);
    const char *clip = py_float(c, attr_float(c->site, "clip"));
    return py(c, "%s((%s).clamp(-%s, %s))", activation, sum, clip, clip);
}

// `x` times one direction of W or R, plus its half of the bias. `part` picks some of the gates.
static const char *projected(Call *c, const char *x, int weight, int d, const char *part) {
    return py(c, NN "linear(%s, x%d[%d]%s%s)", x, weight, d, part,
              has_input(c->site, BIAS) ? py(c, ", x3[%d].chunk(2)[%d]%s", d, weight == R, part) : "");
}

static const char *rnn_step(Call *c, const Layer *layer, int d) {
    return gate(c, layer->activations[d][0], py(c, "u + %s", projected(c, "s", R, d, "")));
}

static const char *gru_step(Call *c, const Layer *layer, int d) {
    const char *const *f = layer->activations[d];
    const char *reset = gate(c, f[0], "r + hr");
    const char *candidate = attr_int(c->site, "linear_before_reset")
                                ? py(c, "%s * hn", reset)
                                : projected(c, py(c, "%s * s", reset), R, d, ".chunk(3)[2]");
    return py(c, "(lambda z, r, n, hz, hr, hn: torch.lerp(%s, s, %s))(*u.chunk(3, -1), *%s.chunk(3, -1))",
              gate(c, f[1], py(c, "n + %s", candidate)), gate(c, f[0], "z + hz"), projected(c, "s", R, d, ""));
}

static const char *peeping(Call *c, const char *sum, int d, int part, const char *cell) {
    return has_input(c->site, PEEPHOLES) ? py(c, "%s + x7[%d].chunk(3)[%d] * %s", sum, d, part, cell) : sum;
}

static const char *lstm_step(Call *c, const Layer *layer, int d) {
    const char *const *f = layer->activations[d];
    const char *input = gate(c, f[0], peeping(c, "i", d, 0, "s[1]"));
    const char *forget =
        attr_int(c->site, "input_forget") ? py(c, "(1 - %s)", input) : gate(c, f[0], peeping(c, "f", d, 2, "s[1]"));
    return py(c,
              "(lambda i, o, f, g: (lambda c: torch.stack([%s * %s(c), c]))(%s * s[1] + %s * %s))"
              "(*(u + %s).chunk(4, -1))",
              gate(c, f[0], peeping(c, "o", d, 1, "c")), f[2], forget, input, gate(c, f[1], "g"),
              projected(c, "s[0]", R, d, ""));
}

// One direction's states after each step, as [steps, states, batch, hidden]. Steps past a length change nothing.
static const char *walk(Call *c, const Layer *layer, int d) {
    const char *step = layer->cell->step(c, layer, d), *flip = layer->reverse || d ? ".flip(0)" : "";
    if (has_input(c->site, LENGTHS))
        step = py(c, "torch.where((%s < x4).unsqueeze(1), %s, s)",
                  *flip ? py(c, "x0.shape[%d] - 1 - t", layer->batch_first) : "t", step);
    Buffer first = {.arena = c->arena};
    for (int i = 0; i < layer->cell->states; i++)
        append(&first, "%s%s[%d]", i ? ", " : "", initial_state(c, layer, INITIAL_H + (size_t)i), d);
    const char *x = py(c, "x0%s%s", layer->batch_first ? ".transpose(0, 1)" : "", flip);
    return py(c, "(lambda s: torch.stack([s := %s for t, u in enumerate(%s)]))(torch.stack([%s]))", step,
              projected(c, x, W, d, ""), buffer_text(&first));
}

static const char *looped_layer(Call *c, const Layer *layer) {
    bool both = layer->directions > 1;
    const char *y = both             ? "torch.stack([w[:, 0, 0], w[:, 0, 1].flip(0)], 1)"
                    : layer->reverse ? "w[:, 0].flip(0)"
                                     : "w[:, 0]";
    const char *last = "w[-1]";
    if (has_input(c->site, LENGTHS)) {
        y = py(c, "%s.masked_fill((torch.arange(len(w), device=x0.device)[:, None] >= x4)[:, None, :, None], 0)", y);
        last = "w[-1].masked_fill((x4 == 0).unsqueeze(1), 0)";
    }
    if (!c->refused)
        c->note = "PyTorch's own layer cannot express this one, so the call loops over the steps.";
    return py(c, "(lambda w: %s)(torch.stack([%s%s%s], 2))",
              outputs(c, layer, y, py(c, "%s[0]", last), py(c, "%s[1]", last)), walk(c, layer, 0), both ? ", " : "",
              both ? walk(c, layer, 1) : "");
}

static bool is_plain(const Site *s) {
    return !has_attr(s, "clip") && !has_input(s, LENGTHS) && !has_input(s, PEEPHOLES) && !attr_int(s, "input_forget");
}

static const char *layer_call(Call *c, const Layer *layer, bool fits) {
    return fits && layer->usual_activations && is_plain(c->site) ? fused_layer(c, layer, layer->cell->function)
                                                                 : looped_layer(c, layer);
}

static const char *write_rnn(Call *c, Site *s) {
    static const CellForm cell = {"torch.rnn_tanh", NULL, 1, 1, {"Tanh"}, rnn_step};
    Layer layer = read_layer(c, s, &cell);
    if (is_plain(s) && same_text(layer.activations[0][0], "torch.relu") &&
        same_text(layer.activations[layer.directions - 1][0], "torch.relu"))
        return fused_layer(c, &layer, "torch.rnn_relu");
    return layer_call(c, &layer, true);
}

static const char *write_gru(Call *c, Site *s) {
    static const CellForm cell = {"torch.gru", "1, 0, 2", 3, 1, {"Sigmoid", "Tanh"}, gru_step};
    Layer layer = read_layer(c, s, &cell);
    return layer_call(c, &layer, attr_int(s, "linear_before_reset"));
}

static const char *write_lstm(Call *c, Site *s) {
    static const CellForm cell = {"torch.lstm", "0, 2, 3, 1", 4, 2, {"Sigmoid", "Tanh", "Tanh"}, lstm_step};
    Layer layer = read_layer(c, s, &cell);
    return layer_call(c, &layer, true);
}

static const OpDef rows[] = {
    {"GRU", .write_call = write_gru},
    {"LSTM", .write_call = write_lstm},
    {"RNN", .write_call = write_rnn},
};

const Family recurrent_calls = FAMILY(ONNX_DOMAIN, rows);
