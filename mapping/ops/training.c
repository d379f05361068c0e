// Optimizer steps and gradients.
#include "onnx/check/infer.h"

// After the rate and the step come the tensors, their gradients, and `states` more groups of as many.
// The outputs are those groups, but for the gradients.
static void infer_step(Site *s, size_t states) {
    enum { FIRST_TENSOR = 2 };
    size_t groups = 2 + states, tensors = (input_count(s) - FIRST_TENSOR) / groups;
    if (FIRST_TENSOR + tensors * groups != input_count(s))
        fail(s, RULE_OPERATOR_INPUTS, "pass R and T, then the tensors, their gradients, and each of their states",
             "%s takes 2 inputs and %zu for each tensor, but has %zu", s->node->op_type, groups, input_count(s));
    if (output_count(s) != tensors * (groups - 1))
        fail(s, RULE_OPERATOR_OUTPUTS, "list the new tensors, then each of their new states",
             "%s gives %s for %s, but has %zu", s->node->op_type, counted(s->arena, tensors * (groups - 1), "output"),
             counted(s->arena, tensors, "tensor"), output_count(s));
    for (size_t i = FIRST_TENSOR; i < input_count(s); i++)
        if (!has_input(s, i))
            fail(s, RULE_OPERATOR_INPUTS, "give each tensor its gradient and its states",
                 "%s needs its input %zu, but it is left out", s->node->op_type, i);
    expect_scalar(s, 0);
    expect_scalar(s, 1);
    for (size_t i = 0; i < tensors && !s->failed; i++) {
        Shape shape = input_shape(s, FIRST_TENSOR + i);
        for (size_t index = FIRST_TENSOR + i + tensors; index < input_count(s); index += tensors)
            shape = broadcast_shapes(s, shape, input_shape(s, index), index);
        for (size_t index = i; index < output_count(s); index += tensors)
            set_output_type(s, index, tensor_type(input_element(s, FIRST_TENSOR + i), shape));
    }
}

static void infer_adagrad(Site *s) {
    infer_step(s, 1);
}

static void infer_adam(Site *s) {
    infer_step(s, 2);
}

static void infer_momentum(Site *s) {
    attr_choice(s, "mode", "standard nesterov");
    infer_step(s, 1);
}

static void infer_gradient(Site *s) {
    for (size_t i = 0; i < output_count(s); i++)
        set_output_type(s, i, input_fact(s, i)->type);
}

static const OpDef rows[] = {
    {"Adagrad", PURE, .can = BROADCAST_INSIDE, .infer = infer_adagrad, .torch = "torch.optim.Adagrad"},
    {"Adam", PURE, .can = BROADCAST_INSIDE, .infer = infer_adam, .torch = "torch.optim.Adam"},
    {"Gradient", .can = NAME_VALUES, .input_segments = "xs zs", .output_segments = "xs", .infer = infer_gradient,
     .torch = "torch.autograd.grad",
     .note = "PyTorch differentiates a computation that has run, where this names a part of the graph."},
    {"Momentum", PURE, .can = BROADCAST_INSIDE, .infer = infer_momentum, .torch = "torch.optim.SGD"},
};

const Family training_ops = FAMILY("ai.onnx.preview.training", rows);
