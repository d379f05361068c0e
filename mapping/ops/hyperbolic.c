// The hyperbolic functions, and Erf. Tanh is among the activations.
#include "mapping/ops/elementwise.h"
#include "mapping/ops/fold_arithmetic.h"

static const OpDef rows[] = {
    {"Acosh", UNARY, IN_PLACE, .torch = "torch.acosh", .call = "torch.acosh(x0)"},
    {"Asinh", UNARY, IN_PLACE, .torch = "torch.asinh", .call = "torch.asinh(x0)"},
    {"Atanh", UNARY, IN_PLACE, .torch = "torch.atanh", .call = "torch.atanh(x0)"},
    {"Cosh", UNARY, IN_PLACE, .torch = "torch.cosh", .call = "torch.cosh(x0)"},
    {"Erf", UNARY, IN_PLACE, .fold = fold_erf, .torch = "torch.erf"},
    {"Sinh", UNARY, IN_PLACE, .torch = "torch.sinh", .call = "torch.sinh(x0)"},
};

const Family hyperbolic_ops = FAMILY(ONNX_DOMAIN, rows);
