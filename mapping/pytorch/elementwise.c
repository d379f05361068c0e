// The calls of elementwise operators that need code. The plain ones are in their rows, in mapping/ops.
#include "mapping/pytorch/module_forms.h"
#include "mapping/pytorch/quantize.h"
#include "mapping/pytorch/stand_in.h"
#include "onnx/rewrite/builder.h"

#include <inttypes.h>
#include <math.h>

// Unsigned a / b, where both are int64 that hold the bits of uint64. Halving `a` clears its sign; twice that quotient
// is at most 1 short, which the remainder shows.
#define UINT64_QUOTIENT                                                                                                \
    "(lambda q: q + ((a - q * b ^ -2**63) >= (b ^ -2**63)))((a >> 1 & 2**63 - 1) // b * 2 * (b > 0))"

// Before opset 7, `axis` tells where the second input starts within the first.
static const char *second_operand(Call *c, Site *s) {
    if (!has_trait(s->op, BROADCASTS_BY_ATTRIBUTE) || !attr_int(s, "broadcast") || !has_attr(s, "axis"))
        return "x1";
    Shape a = input_shape(s, 0), b = input_shape(s, 1);
    int64_t axis = attr_int(s, "axis");
    if (axis < -MAX_RANK || axis > MAX_RANK)
        return "x1";
    if (!a.ranked || !b.ranked)
        return py(c, "x1[(...,) + (None,) * (%s - x1.dim())]",
                  axis < 0 ? py_int(c, -axis) : py(c, "x0.dim() - %" PRId64, axis));
    const char *added = "";
    for (int64_t end = (axis < 0 ? axis + a.rank : axis) + b.rank; b.rank && end < a.rank; end++)
        added = py(c, "%s, None", added);
    return *added ? py(c, "x1[...%s]", added) : "x1";
}

// In a module, a scalar beside a tensor is a Python number. NULL if neither operand is one.
static const char *with_number(Call *c, Site *s, const char *symbol) {
    const char *right = py_number(c, 1), *left = right ? NULL : py_number(c, 0);
    if (right)
        return py(c, "x0 %s %s", symbol, right);
    return left ? py(c, "%s %s %s", left, symbol, second_operand(c, s)) : NULL;
}

static const char *infix(Call *c, Site *s, const char *symbol) {
    // PyTorch divides a number by multiplying with a reciprocal, and has rules of its own for some exponents.
    bool is_exact = !same_text(symbol, "**") && (!same_text(symbol, "/") || py_number(c, 1));
    const char *plain = is_exact ? with_number(c, s, symbol) : NULL;
    return plain ? plain : py(c, "x0 %s %s", symbol, second_operand(c, s));
}

static const char *wrapping(Call *c, Site *s, const char *symbol) {
    const char *plain = with_number(c, s, symbol);
    if (plain)
        return plain;
    return from_wrapping(c, py(c, "%s %s %s", to_wrapping(c, "x0"), symbol, to_wrapping(c, second_operand(c, s))));
}

static const char *ordering(Call *c, Site *s, const char *symbol) {
    const char *plain = with_number(c, s, symbol);
    if (plain)
        return plain;
    return py(c, "%s %s %s", to_ordered(c, "x0"), symbol, to_ordered(c, second_operand(c, s)));
}

// In a module, sizes that only choose a branch are compared by Python, and linters take `x == x` for a slip.
static const char *plain_comparison(Call *c, Site *s, const char *symbol) {
    const Value *result = s->node->outputs.items[0];
    if (!c->module || needs_stand_in(input_element(s, 0)))
        return NULL;
    if (result->uses == 1 && result->readers && has_trait(result->readers->node->op, NO_REGION_ARGUMENTS) &&
        element_is_integer(input_element(s, 0)) && py_dim(c, input_dim(s, 0)) && py_dim(c, input_dim(s, 1)))
        return py(c, "%s %s %s", py_dim(c, input_dim(s, 0)), symbol, py_dim(c, input_dim(s, 1)));
    return input_value(s, 0) == input_value(s, 1) ? py(c, "%s(x0, x1)", c->equivalent) : NULL;
}

static const char *comparing(Call *c, Site *s, const char *symbol) {
    const char *plain = plain_comparison(c, s, symbol);
    return plain ? plain : (*symbol == '=' ? infix : ordering)(c, s, symbol);
}

#define WRITER(name, form, symbol)                                                                                     \
    static const char *name(Call *c, Site *s) {                                                                        \
        return form(c, s, symbol);                                                                                     \
    }
WRITER(write_add, wrapping, "+")
WRITER(write_sub, wrapping, "-")
WRITER(write_and, infix, "&")
WRITER(write_or, infix, "|")
WRITER(write_xor, infix, "^")
WRITER(write_equal, comparing, "==")
WRITER(write_less, comparing, "<")
WRITER(write_less_or_equal, comparing, "<=")
WRITER(write_greater, comparing, ">")
WRITER(write_greater_or_equal, comparing, ">=")

static bool is_sigmoid_of(const Value *gate, const Value *x) {
    return is_made_by(gate, "Sigmoid") && value_at(gate->producer->inputs, 0) == x && gate->uses == 1;
}

static const char *write_mul(Call *c, Site *s) {
    for (size_t i = 0; i < 2 && c->module; i++)
        if (is_sigmoid_of(input_value(s, 1 - i), input_value(s, i)))
            return py(c, NN "silu(x%zu)", i);
    return infix(c, s, "*");
}

static bool silu_layer(TorchLayer *layer, Site *s) {
    (void)s;
    return layer_like_function(layer, "silu", "SiLU");
}

static const char *on_uint64(Call *c, Site *s, const char *of_a_and_b) {
    return in_first_type(c, py(c, "(lambda a, b: %s)(x0.long(), %s.long())", of_a_and_b, second_operand(c, s)));
}

static const char *write_div(Call *c, Site *s) {
    if (input_element(s, 0) == ELEMENT_UINT64)
        return on_uint64(c, s, UINT64_QUOTIENT);
    const char *truncated = py(c, "torch.div(%s, %s, rounding_mode=\"trunc\")", to_wrapping(c, "x0"),
                               py_number(c, 1) ? py_number(c, 1) : to_wrapping(c, second_operand(c, s)));
    return float_or_integer(c, infix(c, s, "/"), from_wrapping(c, truncated));
}

static const char *write_mod(Call *c, Site *s) {
    if (input_element(s, 0) == ELEMENT_UINT64)
        return on_uint64(c, s, "a - b * " UINT64_QUOTIENT);
    if (!attr_int(s, "fmod") || needs_stand_in(input_element(s, 0)))
        return wrapping(c, s, "%");
    c->equivalent = "torch.fmod";
    return "torch.fmod(x0, x1)";
}

// PyTorch refuses a negative number as an integer's exponent, and takes 0.5 for a root, which differs at -inf.
static bool has_small_whole_exponent(const Site *s, double *exponent) {
    Shape base = input_shape(s, 0), shape = input_shape(s, 1);
    return shape.ranked && (!shape.rank || (base.ranked && shape.rank <= base.rank)) && input_real(s, 1, exponent) &&
           *exponent == floor(*exponent) && *exponent <= INT8_MAX &&
           *exponent >= (element_is_float(input_element(s, 0)) ? INT8_MIN : 0);
}

static const char *write_pow(Call *c, Site *s) {
    Element base = input_element(s, 0), power = input_element(s, 1);
    double exponent;
    if (has_small_whole_exponent(s, &exponent))
        return py(c, "x0 ** %d", (int)exponent);
    if (element_is_float(base) && base == power && py_number(c, 1) && input_real(s, 1, &exponent) &&
        (fabs(exponent) != 0.5 || restores_pytorch(c)))
        return py(c, "x0 ** %s", py_number(c, 1));
    if (s->version < 12 || (base && base == power))
        return infix(c, s, "**");
    if (element_is_integer(base) && element_is_integer(power))
        return in_first_type(c, "x0.long() ** x1.long()");
    const char *mixed = in_first_type(c, "x0.double() ** x1.double()");
    return base && power ? mixed : py(c, "x0 ** x1 if x0.dtype == x1.dtype else %s", mixed);
}

static const char *write_abs(Call *c, Site *s) {
    (void)c;
    return needs_stand_in(input_element(s, 0)) ? "x0" : NULL;
}

static const char *write_sign(Call *c, Site *s) {
    if (needs_stand_in(input_element(s, 0)))
        return in_first_type(c, "x0.bool()");
    if (element_is_integer(input_element(s, 0)))
        return "torch.sign(x0)";
    c->note = "torch.sign alone turns NaN into 0.";
    return "torch.where(x0.isnan(), x0, torch.sign(x0))";
}

static bool is_float8(Element element) {
    return element_is_float(element) && element_info(element)->bits == 8;
}

static const char *write_is_inf(Call *c, Site *s) {
    bool positive = attr_int(s, "detect_positive"), negative = attr_int(s, "detect_negative");
    if (!positive && !negative)
        return "torch.zeros_like(x0, dtype=torch.bool)";
    c->equivalent = !negative ? "torch.isposinf" : !positive ? "torch.isneginf" : "torch.isinf";
    return py(c, "%s(%s)", c->equivalent, is_float8(input_element(s, 0)) ? "x0.float()" : "x0");
}

static const char *ordered_inputs(Call *c, Site *s, const char *separator) {
    Buffer out = {.arena = c->arena};
    for (size_t i = 0; i < input_count(s); i++)
        append(&out, "%s%s", i ? separator : "", to_ordered(c, py_input(c, i)));
    return buffer_text(&out);
}

static const char *stacked(Call *c, Site *s, const char *method) {
    return py(c, "torch.stack(torch.broadcast_tensors(%s)).%s(0)", ordered_inputs(c, s, ", "), method);
}

static bool is_too_large(const Call *c, size_t index) {
    double bound;
    return input_real(c->site, index, &bound) && overflows_half(c, input_element(c->site, index), bound);
}

static const char *extreme(Call *c, Site *s, const char *method) {
    if (input_count(s) == 1)
        return "x0";
    for (size_t i = 2; input_count(s) == 2 && i--;)
        if (py_number(c, i) && !is_too_large(c, i))
            return py(c, "torch.clamp(x%zu, %s=%s)", 1 - i, same_text(method, "amax") ? "min" : "max", py_number(c, i));
    return from_ordered(c, input_count(s) == 2 ? py(c, "%s(%s)", c->equivalent, ordered_inputs(c, s, ", "))
                                               : stacked(c, s, method));
}

WRITER(write_max, extreme, "amax")
WRITER(write_min, extreme, "amin")
WRITER(write_mean, stacked, "mean")

static const char *write_sum(Call *c, Site *s) {
    return input_count(s) > MAX_CHAINED_OPERANDS ? py(c, "sum((%s))", py_inputs(c, 0)) : ordered_inputs(c, s, " + ");
}

static const char *clamp(Call *c, const char *x, const char *low, const char *high) {
    if (!low && !high)
        return x;
    return py(c, "torch.clamp(%s%s%s)", x, py_keyword(c, "min", low, NULL), py_keyword(c, "max", high, NULL));
}

static const char *clip_by_attributes(Call *c, Site *s) {
    const char *low = attr(s, "min") ? real_attribute(c, "min") : NULL;
    const char *high = attr(s, "max") ? real_attribute(c, "max") : NULL;
    if (input_element(s, 0) == ELEMENT_FLOAT || input_element(s, 0) == ELEMENT_DOUBLE)
        return clamp(c, "x0", low, high);
    // PyTorch refuses a bound beyond the range of float16.
    return in_first_type(c, clamp(c, input_element(s, 0) ? "x0.float()" : "x0.double()", low, high));
}

static bool bound_is_literal(Call *c, size_t index) {
    return !has_input(c->site, index) || (*py_scalar(c, index) != 'x' && !is_too_large(c, index));
}

static const char *bound_literal(Call *c, size_t index) {
    double bound = 0;
    input_real(c->site, index, &bound);
    return py_extreme_or(c, input_element(c->site, 0), bound, py_scalar(c, index));
}

static const char *bound_tensor(Call *c, size_t index) {
    Shape shape = input_shape(c->site, index);
    if (!has_input(c->site, index))
        return NULL;
    return to_ordered(c, py(c, "x%zu%s", index, shape.ranked && !shape.rank ? "" : ".reshape(())"));
}

static const char *write_clip(Call *c, Site *s) {
    if (s->version < 11)
        return clip_by_attributes(c, s);
    if (bound_is_literal(c, 1) && bound_is_literal(c, 2) && !needs_stand_in(input_element(s, 0)))
        return clamp(c, "x0", bound_literal(c, 1), bound_literal(c, 2));
    return from_ordered(c, clamp(c, to_ordered(c, "x0"), bound_tensor(c, 1), bound_tensor(c, 2)));
}

// The share of elements that are dropped; NULL outside training.
static const char *dropped_share(Call *c, Site *s) {
    if (s->version < 7)
        return attr_int(s, "is_test") ? NULL : real_attribute(c, "ratio");
    int64_t training = 0;
    const char *ratio = has_input(s, 1) ? py_scalar(c, 1) : "0.5";
    if (has_input(s, 2) && !input_int(s, 2, &training))
        return c->module && same_text(ratio, "0.0") ? NULL : py(c, "(%s if x2 else 0.0)", ratio);
    return training ? ratio : NULL;
}

static const char *write_dropout(Call *c, Site *s) {
    const char *share = dropped_share(c, s);
    bool typed_mask = s->version < 10, narrow = is_float8(input_element(s, 0));
    if (!share)
        return PY_OUTPUTS(c, "x0", typed_mask ? "torch.ones_like(x0)" : "torch.ones_like(x0, dtype=torch.bool)");
    c->note = "In training, PyTorch's own generator chooses the elements to drop.";
    if (!has_output(s, 1) && !narrow)
        return py(c, NN "dropout(x0, %s)", share);
    const char *scaled = py(c, "%s * kept / (1 - %s)", narrow ? "x0.float()" : "x0", share);
    return py(c, "(lambda kept: %s)(torch.rand_like(x0, dtype=torch.float32) >= %s)",
              PY_OUTPUTS(c, narrow ? in_first_type(c, scaled) : scaled, typed_mask ? in_first_type(c, "kept") : "kept"),
              share);
}

// Outside training the node drops nothing, but it still tells how much it would.
static bool dropout_layer(TorchLayer *layer, Site *s) {
    int64_t training = s->version < 7 && !attr_int(s, "is_test");
    double ratio = attr_float_or(s, "ratio", 0.5F);
    if ((has_output(s, 1) && s->node->outputs.items[1]->uses) || is_float8(input_element(s, 0)) ||
        (has_input(s, 1) && !input_real(s, 1, &ratio)) || (has_input(s, 2) && !input_int(s, 2, &training)) ||
        !(ratio >= 0 && ratio < 1))
        return false;
    layer->class_name = "Dropout";
    layer->stem = "dropout";
    layer->mode = training ? TRAINS : EVALUATES;
    add_argument(layer, "p", py_float(layer->call, (float)ratio), NULL);
    return true;
}

static bool clip_layer(TorchLayer *layer, Site *s) {
    double low, high;
    if (!element_is_float(input_element(s, 0)) || !input_real(s, 1, &low) || !input_real(s, 2, &high) || !(low < high))
        return false;
    bool is_relu6 = low == 0 && high == 6;
    layer->class_name = is_relu6 ? "ReLU6" : "Hardtanh";
    layer->fixed_arguments =
        is_relu6 ? "" : py(layer->call, "%s, %s", py_scalar(layer->call, 1), py_scalar(layer->call, 2));
    return true;
}

// Two numbers would give the default type.
static const char *write_where(Call *c, Site *s) {
    const char *chosen = py_number(c, 1), *otherwise = py_number(c, 2);
    if (!chosen && !otherwise)
        return NULL;
    if (chosen && otherwise && output_element(s, 0) == ELEMENT_DOUBLE)
        chosen = NULL;
    const char *where = py(c, "torch.where(x0, %s, %s)", chosen ? chosen : "x1", otherwise ? otherwise : "x2");
    return chosen && otherwise && output_element(s, 0) != ELEMENT_INT64
               ? py(c, "%s.to(%s)", where, py_dtype(c, output_element(s, 0)))
               : where;
}

static const OpDef rows[] = {
    {"Abs", .write_call = write_abs},
    {"Add", .write_call = write_add},
    {"And", .write_call = write_and},
    {"Clip", .write_call = write_clip, .layer = clip_layer},
    {"Div", .write_call = write_div},
    {"Dropout", .write_call = write_dropout, .layer = dropout_layer},
    {"Equal", .write_call = write_equal},
    {"Greater", .write_call = write_greater},
    {"GreaterOrEqual", .write_call = write_greater_or_equal},
    {"IsInf", .write_call = write_is_inf},
    {"Less", .write_call = write_less},
    {"LessOrEqual", .write_call = write_less_or_equal},
    {"Max", .write_call = write_max},
    {"Mean", .write_call = write_mean},
    {"Min", .write_call = write_min},
    {"Mod", .write_call = write_mod},
    {"Mul", .write_call = write_mul, .layer = silu_layer, .for_module = fuse_dynamic_product},
    {"Or", .write_call = write_or},
    {"Pow", .write_call = write_pow},
    {"Sign", .write_call = write_sign},
    {"Sub", .write_call = write_sub},
    {"Sum", .write_call = write_sum},
    {"Where", .write_call = write_where},
    {"Xor", .write_call = write_xor},
};

const Family elementwise_calls = FAMILY(ONNX_DOMAIN, rows);
