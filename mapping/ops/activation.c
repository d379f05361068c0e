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
    {"Celu", UNARY, IN_PLACE, .torch = "torch.nn.CELU"},
    {"Elu", UNARY, IN_PLACE, .torch = "torch.nn.ELU"},
    {"Gelu", UNARY, IN_PLACE, .infer = infer_gelu, .torch = "torch.nn.GELU"},
    {"HardSigmoid", UNARY, IN_PLACE, .note = "PyTorch fixes alpha at 1/6 and beta at 0.5.",
     .torch = "torch.nn.Hardsigmoid"},
    {"HardSwish", UNARY, IN_PLACE, .torch = "torch.nn.Hardswish"},
    {"Hardmax", PURE | SAME_SHAPE | IDEMPOTENT, ALONG_AXIS, .note = "PyTorch writes it as one_hot of argmax."},
    {"LeakyRelu", UNARY, IN_PLACE, .torch = "torch.nn.LeakyReLU",
     .call = "torch.nn.functional.leaky_relu(x0{, negative_slope=$alpha|0.01})"},
    {"LogSoftmax", PURE | SAME_SHAPE, ALONG_AXIS, .torch = "torch.nn.LogSoftmax"},
    {"Mish", UNARY, IN_PLACE, .torch = "torch.nn.Mish"},
    {"PRelu", PURE | ELEMENTWISE | FIRST_SHAPE, .can = RUN_IN_PLACE | BROADCAST_INSIDE, .torch = "torch.nn.PReLU"},
    {"PRelu", PURE | ELEMENTWISE | BROADCASTS_TO_FIRST, .since = 7},
    {"Relu", UNARY | IDEMPOTENT, IN_PLACE, .fold = fold_relu, .torch = "torch.nn.ReLU"},
    {"Selu", UNARY, IN_PLACE, .torch = "torch.nn.SELU"},
    {"Shrink", UNARY, IN_PLACE, .note = "Softshrink has a bias equal to lambd, and Hardshrink a bias of 0.",
     .torch = "torch.nn.Softshrink"},
    {"Sigmoid", UNARY, IN_PLACE, .torch = "torch.nn.Sigmoid"},
    {"Softmax", PURE | SAME_SHAPE, ALONG_AXIS, .torch = "torch.nn.Softmax"},
    {"Softplus", UNARY, IN_PLACE, .torch = "torch.nn.Softplus"},
    {"Softsign", UNARY, IN_PLACE, .torch = "torch.nn.Softsign"},
    {"Swish", UNARY, IN_PLACE, .note = "PyTorch fixes alpha at 1.", .torch = "torch.nn.SiLU"},
    {"Tanh", UNARY, IN_PLACE, .torch = "torch.nn.Tanh"},
    {"ThresholdedRelu", UNARY | IDEMPOTENT, IN_PLACE, .torch = "torch.nn.Threshold"},
};

const Family activation_ops = FAMILY(ONNX_DOMAIN, rows);
