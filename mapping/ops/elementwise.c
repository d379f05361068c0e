// Arithmetic, comparison and logic: one result element for each place in the inputs.
#include "mapping/ops/elementwise.h"

#include "mapping/ops/demands.h"
#include "mapping/ops/extremes.h"
#include "mapping/ops/fold_arithmetic.h"
#include "onnx/check/infer.h"

static void infer_clip(Site *s) {
    expect_scalar(s, 1);
    expect_scalar(s, 2);
    extremes_of_clip(s);
}

static void expect_divisor(Site *s) {
    Dims divisors;
    if (element_is_float(input_element(s, 1)) || !input_dims(s, 1, &divisors) ||
        dim_is(shape_elements(input_shape(s, 0)), 0))
        return;
    EACH (divisor, divisors)
        if (dim_is(*divisor, 0))
            fail_input(s, 1, RULE_SHAPE_OPERAND, "change the divisor, or Cast both inputs to float",
                       "%s cannot divide integers by the 0 in %s", s->node->op_type, input_label(s, 1));
}

static void infer_div(Site *s) {
    expect_divisor(s);
    extremes_of_quotient(s);
}

static void infer_mod(Site *s) {
    expect_divisor(s);
    if (!attr_in_range(s, "fmod", 0, 1) && element_is_float(input_element(s, 0)))
        fail(s, RULE_ATTRIBUTE_VALUE, "set fmod=1; the result then has the sign of the dividend",
             "Mod needs fmod=1 for %s", input_label(s, 0));
}

static void infer_dropout(Site *s) {
    expect_true_scalar(s, 1);
    expect_true_scalar(s, 2);
    set_output_shape(s, 1, input_shape(s, 0));
    double ratio;
    if (dim_is(input_dim(s, 2), 1) && input_real(s, 1, &ratio) && (ratio < 0 || ratio >= 1))
        fail_input(s, 1, RULE_SHAPE_OPERAND, "use a ratio of at least 0 and below 1",
                   "Dropout cannot train with the ratio %g", ratio);
}

static void infer_identity(Site *s) {
    Fact fact = *input_fact(s, 0);
    fact.absent = false;
    set_output_fact(s, 0, fact);
}

static const OpDef rows[] = {
    {"Abs", UNARY | IDEMPOTENT, IN_PLACE, .fold = fold_abs, .torch = "torch.abs", .call = "torch.abs(x0)"},
    {"Acos", UNARY, IN_PLACE, .torch = "torch.acos", .call = "torch.acos(x0)"},
    {"Add", OLD_BINARY, IN_PLACE, .infer = extremes_of_sum, .fold = fold_add, .torch = "torch.add"},
    {"Add", BINARY | COMMUTATIVE, .since = 7},
    {"And", OLD_BINARY, IN_PLACE, .fold = fold_and, .torch = "torch.logical_and"},
    {"And", BINARY | COMMUTATIVE, .since = 7},
    {"Asin", UNARY, IN_PLACE, .torch = "torch.asin", .call = "torch.asin(x0)"},
    {"Atan", UNARY, IN_PLACE, .torch = "torch.atan", .call = "torch.atan(x0)"},
    {"Ceil", UNARY | IDEMPOTENT, IN_PLACE, .fold = fold_ceil, .torch = "torch.ceil", .call = "torch.ceil(x0)"},
    {"Clip", PURE | ELEMENTWISE | FIRST_SHAPE | IDEMPOTENT, IN_PLACE, .infer = infer_clip, .fold = fold_clip,
     .torch = "torch.clamp"},
    {"Cos", UNARY, IN_PLACE, .fold = fold_cos, .torch = "torch.cos", .call = "torch.cos(x0)"},
    {"Div", OLD_BINARY, IN_PLACE, .infer = infer_div, .fold = fold_div, .torch = "torch.div"},
    {"Div", BINARY, .since = 7},
    {"Dropout", ELEMENTWISE | SAME_SHAPE, IN_PLACE, .infer = infer_dropout, .torch = "torch.nn.Dropout"},
    {"Dropout", ELEMENTWISE | FIRST_SHAPE, .since = 12},
    {"Equal", OLD_BINARY, .fold = fold_equal, .torch = "torch.eq"},
    {"Equal", BINARY | COMMUTATIVE, .since = 7},
    {"Exp", UNARY, IN_PLACE, .fold = fold_exp, .torch = "torch.exp", .call = "torch.exp(x0)"},
    {"Floor", UNARY | IDEMPOTENT, IN_PLACE, .fold = fold_floor, .torch = "torch.floor", .call = "torch.floor(x0)"},
    {"Greater", OLD_BINARY, .fold = fold_greater, .torch = "torch.gt"},
    {"Greater", BINARY, .since = 7},
    {"GreaterOrEqual", BINARY, .fold = fold_greater_or_equal, .torch = "torch.ge"},
    {"Identity", UNARY | VIEW | IDEMPOTENT | INVOLUTION, IN_PLACE, .infer = infer_identity,
     .torch = "torch.nn.Identity", .call = "x0"},
    {"IsInf", UNARY, .torch = "torch.isinf"},
    {"IsNaN", UNARY, .torch = "torch.isnan", .call = "torch.isnan(x0)"},
    {"Less", OLD_BINARY, .fold = fold_less, .torch = "torch.lt"},
    {"Less", BINARY, .since = 7},
    {"LessOrEqual", BINARY, .fold = fold_less_or_equal, .torch = "torch.le"},
    {"Log", UNARY, IN_PLACE, .fold = fold_log, .torch = "torch.log", .call = "torch.log(x0)"},
    {"Max", UNARY | COMMUTATIVE, IN_PLACE, .infer = extremes_of_maximum, .fold = fold_max, .torch = "torch.maximum"},
    {"Max", BINARY | COMMUTATIVE, .since = 8},
    {"Mean", UNARY | COMMUTATIVE, IN_PLACE, .torch = "torch.mean"},
    {"Mean", BINARY | COMMUTATIVE, .since = 8},
    {"Min", UNARY | COMMUTATIVE, IN_PLACE, .infer = extremes_of_minimum, .fold = fold_min, .torch = "torch.minimum"},
    {"Min", BINARY | COMMUTATIVE, .since = 8},
    {"Mod", BINARY, IN_PLACE, .infer = infer_mod, .fold = fold_mod, .torch = "torch.remainder"},
    {"Mul", OLD_BINARY, IN_PLACE, .infer = extremes_of_product, .fold = fold_mul, .torch = "torch.mul"},
    {"Mul", BINARY | COMMUTATIVE, .since = 7},
    {"Neg", UNARY | INVOLUTION, IN_PLACE, .infer = extremes_of_negation, .fold = fold_neg, .torch = "torch.neg",
     .call = "-x0"},
    {"Not", UNARY | INVOLUTION, IN_PLACE, .fold = fold_not, .torch = "torch.logical_not", .call = "~x0"},
    {"Or", OLD_BINARY, IN_PLACE, .fold = fold_or, .torch = "torch.logical_or"},
    {"Or", BINARY | COMMUTATIVE, .since = 7},
    {"Pow", OLD_BINARY, IN_PLACE, .fold = fold_pow, .torch = "torch.pow"},
    {"Pow", BINARY, .since = 7},
    {"Reciprocal", UNARY, IN_PLACE, .fold = fold_reciprocal, .torch = "torch.reciprocal",
     .call = "torch.reciprocal(x0)"},
    {"Round", UNARY | IDEMPOTENT, IN_PLACE, .fold = fold_round, .torch = "torch.round", .call = "torch.round(x0)"},
    {"Sign", UNARY | IDEMPOTENT, IN_PLACE, .fold = fold_sign, .torch = "torch.sign"},
    {"Sin", UNARY, IN_PLACE, .fold = fold_sin, .torch = "torch.sin", .call = "torch.sin(x0)"},
    {"Sqrt", UNARY, IN_PLACE, .fold = fold_sqrt, .torch = "torch.sqrt", .call = "torch.sqrt(x0)"},
    {"Sub", OLD_BINARY, IN_PLACE, .infer = extremes_of_difference, .fold = fold_sub, .torch = "torch.sub"},
    {"Sub", BINARY, .since = 7},
    {"Sum", UNARY | COMMUTATIVE, IN_PLACE, .fold = fold_add, .torch = "torch.add"},
    {"Sum", BINARY | COMMUTATIVE, .since = 8},
    {"Tan", UNARY, IN_PLACE, .torch = "torch.tan", .call = "torch.tan(x0)"},
    {"Where", BINARY, IN_PLACE, .fold = fold_where, .torch = "torch.where", .call = "torch.where(x0, x1, x2)"},
    {"Xor", OLD_BINARY, IN_PLACE, .fold = fold_xor, .torch = "torch.logical_xor"},
    {"Xor", BINARY | COMMUTATIVE, .since = 7},
};

const Family elementwise_ops = FAMILY(ONNX_DOMAIN, rows);
