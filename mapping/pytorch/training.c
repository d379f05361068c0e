// Optimizer steps as arithmetic, since PyTorch's optimizers change their tensors in place.
#include "onnx/annotate/call.h"

// `update` is a template for a tuple of the new tensor and its new states. It reads the tensor x, its regularized
// gradient g, and the states that `states` names.
static const char *step_call(Call *c, const char *states, size_t state_count, const char *update) {
    enum { FIRST_TENSOR = 2 };
    size_t groups = 2 + state_count, inputs = input_count(c->site);
    size_t tensors = inputs > FIRST_TENSOR ? (inputs - FIRST_TENSOR) / groups : 0;
    Buffer steps = {.arena = c->arena};
    Names results = {0};
    const char *decay = py_template(c, "$norm_coefficient");
    for (size_t i = 0; i < tensors; i++) {
        size_t x = FIRST_TENSOR + i;
        append(&steps, "%sstep(x%zu, %s * x%zu + x%zu", i ? ", " : "", x, decay, x, x + tensors);
        for (size_t group = 2; group < groups; group++)
            append(&steps, ", x%zu", x + group * tensors);
        append_string(&steps, ")");
    }
    for (size_t group = 0; group <= state_count; group++)
        for (size_t i = 0; i < tensors; i++)
            PUSH(c->arena, results, py(c, "new[%zu][%zu].to(x%zu.dtype)", i, group, FIRST_TENSOR + i));
    c->note = "PyTorch's optimizers keep their own state and update tensors in place, so the call is the formula.";
    return py(c, "(lambda step: (lambda *new: %s)(%s))(lambda x, g, %s, r=x0.item(), t=x1.item(): %s)",
              py_outputs(c, results.items, results.count), buffer_text(&steps), states, py_template(c, update));
}

static const char *write_adagrad(Call *c, Site *s) {
    (void)s;
    return step_call(c, "h", 1,
                     "(lambda h: (x - r / (1 + t * $decay_factor) * g / (h.sqrt() + $epsilon), h))(h + g * g)");
}

// A float attribute's shortest decimal is not its value, and 1 - beta would magnify the difference.
static const char *write_adam(Call *c, Site *s) {
    return step_call(
        c, py(c, "v, h, a=%s, b=%s", py_double(c, attr_float(s, "alpha")), py_double(c, attr_float(s, "beta"))), 2,
        "(lambda v, h: ((1 - $norm_coefficient_post) * (x - r * ((1 - b**t) ** 0.5 / (1 - a**t) "
        "if t > 0 else 1) * v / (h.sqrt() + $epsilon)), v, h))(a * v + (1 - a) * g, b * h + (1 - b) * g * g)");
}

static const char *write_momentum(Call *c, Site *s) {
    return step_call(c, "v", 1,
                     py(c, "(lambda v: (x - r * %s, v))($alpha * v + ($beta if t > 0 else 1) * g)",
                        attr_is(s, "mode", "nesterov") ? "(g + $alpha * v)" : "v"));
}

static const OpDef rows[] = {
    {"Adagrad", .write_call = write_adagrad},
    {"Adam", .write_call = write_adam},
    {"Momentum", .write_call = write_momentum},
};

const Family training_calls = FAMILY("ai.onnx.preview.training", rows);
