// Activation functions, and the softmax family.
#include "mapping/ops/elementwise.h"
#include "mapping/ops/fold_arithmetic.h"
#include "onnx/check/infer.h"

static void infer_gelu(Site *s) {
    attr_choice(s, "approximate", "none tanh");
}

static void infer_along_axis(Site *s) {
    Shape x = input_shape(s, 0);
    if (x.ranked)
        checked_axis(s, attr_int(s, "axis"), x.rank);
}

#define ALONG_AXIS .can = RUN_IN_PLACE | NEED_CONTIGUOUS, .infer = infer_along_axis

static const OpDef rows[] = {
    {"Celu", UNARY, IN_PLACE, .torch = "torch.nn.CELU", .call = "torch.nn.functional.celu(x0{, alpha=$alpha|1.0})"},
    {"Elu", UNARY, IN_PLACE, .torch = "torch.nn.ELU", .call = "torch.nn.functional.elu(x0{, alpha=$alpha|1.0})"},
    {"Gelu", UNARY, IN_PLACE, .infer = infer_gelu, .torch = "torch.nn.GELU",
     .call = "torch.nn.functional.gelu(x0{, approximate=$approximate|\"none\"})"},
    {"HardSigmoid", UNARY, IN_PLACE, .torch = "torch.nn.Hardsigmoid", .call = "torch.clamp($alpha * x0 + $beta, 0, 1)"},
    {"HardSwish", UNARY, IN_PLACE, .torch = "torch.nn.Hardswish", .call = "torch.nn.functional.hardswish(x0)"},
    {"Hardmax", PURE | SAME_SHAPE | IDEMPOTENT, ALONG_AXIS, .note = "PyTorch writes it as one_hot of argmax."},
    {"LeakyRelu", UNARY, IN_PLACE, .torch = "torch.nn.LeakyReLU",
     .call = "torch.nn.functional.leaky_relu(x0{, negative_slope=$alpha|0.01})"},
    {"LogSoftmax", PURE | SAME_SHAPE, ALONG_AXIS, .torch = "torch.nn.LogSoftmax"},
    {"Mish", UNARY, IN_PLACE, .torch = "torch.nn.Mish", .call = "torch.nn.functional.mish(x0)"},
    {"PRelu", PURE | ELEMENTWISE | FIRST_SHAPE, .can = RUN_IN_PLACE | BROADCAST_INSIDE, .torch = "torch.nn.PReLU"},
    {"PRelu", PURE | ELEMENTWISE | BROADCASTS_TO_FIRST, .since = 7},
    {"Relu", UNARY | IDEMPOTENT, IN_PLACE, .fold = fold_relu, .torch = "torch.nn.ReLU", .call = "torch.relu(x0)"},
    {"Selu", UNARY, IN_PLACE, .torch = "torch.nn.SELU", .call = "$gamma * torch.nn.functional.elu(x0, alpha=$alpha)"},
    {"Shrink", UNARY, IN_PLACE, .torch = "torch.nn.Softshrink",
     .note = "Softshrink has a bias equal to lambd, and Hardshrink a bias of 0. Both keep NaN, where ONNX gives 0."},
    {"Sigmoid", UNARY, IN_PLACE, .fold = fold_sigmoid, .torch = "torch.nn.Sigmoid", .call = "torch.sigmoid(x0)"},
    {"Softmax", PURE | SAME_SHAPE, ALONG_AXIS, .torch = "torch.nn.Softmax"},
    {"Softplus", UNARY, IN_PLACE, .torch = "torch.nn.Softplus", .call = "torch.nn.functional.softplus(x0)"},
    {"Softsign", UNARY, IN_PLACE, .torch = "torch.nn.Softsign", .call = "torch.nn.functional.softsign(x0)"},
    {"Swish", UNARY, IN_PLACE, .torch = "torch.nn.SiLU", .call = "x0 * torch.sigmoid($alpha * x0)"},
    {"Tanh", UNARY, IN_PLACE, .fold = fold_tanh, .torch = "torch.nn.Tanh", .call = "torch.tanh(x0)"},
    {"ThresholdedRelu", UNARY | IDEMPOTENT, IN_PLACE, .torch = "torch.nn.Threshold",
     .note = "Threshold keeps NaN, where ONNX gives 0."},
};

const Family activation_ops = FAMILY(ONNX_DOMAIN, rows);
