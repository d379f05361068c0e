// The calls of ONNX Runtime's quantized operators: to floats, through the plain operator, and back.
#include "mapping/patterns/match.h"
#include "mapping/pytorch/linear.h"
#include "mapping/pytorch/quantize.h"

static const char *less_zero_point(Call *c, const char *value, size_t zero_point) {
    return has_input(c->site, zero_point) ? py(c, "(%s - x%zu)", value, zero_point) : value;
}

// An input's scale and zero point come right after it.
static const char *real(Call *c, size_t index) {
    if (c->module)
        return py(c, "%s(x%zu, x%zu%s)", py_defined(c, &dequantize_definition), index, index + 1,
                  has_input(c->site, index + 2) ? py(c, ", x%zu", index + 2) : "");
    return py(c, "%s * x%zu", less_zero_point(c, py(c, "x%zu.float()", index), index + 2), index + 1);
}

static const char *requantized(Call *c, const char *value, size_t scale) {
    if (c->module && has_input(c->site, scale + 1))
        return py(c, "%s(%s, x%zu, x%zu)", py_defined(c, &quantize_definition), value, scale, scale + 1);
    value = c->module ? py(c, "(%s)", value) : value;
    return py_quantized(c, py(c, "%s / x%zu", value, scale),
                        has_input(c->site, scale + 1) ? py_input(c, scale + 1) : NULL, output_element(c->site, 0));
}

static const char *write_add(Call *c, Site *s) {
    (void)s;
    return requantized(c, py(c, c->module ? "%s + %s" : "(%s + %s)", real(c, 0), real(c, 3)), 6);
}

static const char *write_mul(Call *c, Site *s) {
    (void)s;
    return requantized(c, py(c, c->module ? "%s * %s" : "(%s) * (%s)", real(c, 0), real(c, 3)), 6);
}

static const char *write_sigmoid(Call *c, Site *s) {
    (void)s;
    return requantized(c, py(c, "torch.sigmoid(%s)", real(c, 0)), 3);
}

static const char *write_leaky_relu(Call *c, Site *s) {
    return requantized(c, py(c, NN "leaky_relu(%s, %s)", real(c, 0), py_float(c, attr_float(s, "alpha"))), 3);
}

static const char *write_qgemm(Call *c, Site *s) {
    enum { A_ZERO = 2, B_ZERO = 5, BIAS, Y_SCALE };
    if (c->module) {
        const char *sums = py_integer_matmul(c, attr_int(s, "transA") ? "x0.T" : "x0", A_ZERO,
                                             attr_int(s, "transB") ? "x3.T" : "x3", B_ZERO);
        const char *y = py(c, "%s(%s%s, %s * x4, axis=1)", py_defined(c, &dequantize_definition), sums,
                           has_input(s, BIAS) ? " + x6" : "", py_times_alpha(c, "x1"));
        return has_input(s, Y_SCALE) ? requantized(c, y, Y_SCALE) : y;
    }
    const char *y = py(c, "(torch.mm(%s, %s)%s) * (%s * x4)",
                       less_zero_point(c, attr_int(s, "transA") ? "x0.T.int()" : "x0.int()", A_ZERO),
                       less_zero_point(c, attr_int(s, "transB") ? "x3.T.int()" : "x3.int()", B_ZERO),
                       has_input(s, BIAS) ? " + x6" : "", py_times_alpha(c, "x1"));
    return has_input(s, Y_SCALE) ? requantized(c, y, Y_SCALE) : y;
}

static const char *write_matmul_integer_to_float(Call *c, Site *s) {
    return py(c, "(%s * (x2.float() * x3.float())%s).to(x2.dtype)", py_integer_product(c, 0, 4, 1, 5),
              has_input(s, 6) ? " + x6" : "");
}

static const Definition dynamic_matmul_definition = {
    "dynamic_quantize_matmul",
    "def dynamic_quantize_matmul(x: Tensor, weight: Tensor, scale: Tensor, zero_point: Tensor | int = 0) -> Tensor:\n"
    "    codes, x_scale, x_zero_point = dynamic_quantize(x.float())\n"
    "    return (integer_matmul(codes, weight, x_zero_point, zero_point) * (x_scale * scale.float())).to(x.dtype)",
    &dynamic_quantize_definition,
};

static const char *write_dynamic_quantize_matmul(Call *c, Site *s) {
    if (c->module) {
        py_defined(c, &integer_matmul_definition);
        return py(c, "%s(x0, x1, x2%s)%s", py_defined(c, &dynamic_matmul_definition), has_input(s, 3) ? ", x3" : "",
                  has_input(s, 4) ? " + x4" : "");
    }
    return py_dynamic_quantized(c, "x0",
                                py(c, "torch.matmul(y.int() - zero, x1.int()%s) * (scale * x2)%s",
                                   has_input(s, 3) ? " - x3" : "", has_input(s, 4) ? " + x4" : ""));
}

// Whether the value has one number in all, or one for each column of the product.
static bool is_by_column(const Builder *b, const Value *value) {
    Shape shape = value_shape(b, value);
    return shape.ranked && shape.rank <= 1;
}

// ONNX Runtime's quantizer writes a linear layer as Cast(MatMulInteger(codes, weight)) * (scale * weight's scale).
// As one node it reads as one call, and its sums do not overflow a module in float16.
Value *fuse_dynamic_product(Builder *b, Site *s) {
    Site cast, product, scales, quantizer;
    if (!is_sole_result_of(b, input_value(s, 0), "Cast", &cast) || output_element(s, 0) != ELEMENT_FLOAT ||
        !is_sole_result_of(b, input_value(&cast, 0), "MatMulInteger", &product) ||
        !is_result_of(b, input_value(s, 1), "Mul", &scales) ||
        !is_result_of(b, input_value(&product, 0), "DynamicQuantizeLinear", &quantizer))
        return NULL;
    Values made = quantizer.node->outputs;
    Value *scale = input_value(&scales, 1), *zero_point = input_value(&product, 3);
    if (input_value(&product, 0) != value_at(made, 0) || input_value(&scales, 0) != value_at(made, 1) ||
        !has_input(&product, 2) || input_value(&product, 2) != value_at(made, 2) ||
        input_shape(&product, 1).rank != 2 || !is_by_column(b, scale) || (zero_point && !is_by_column(b, zero_point)))
        return NULL;
    carry_on(b, product.node);
    Values inputs = VALUES(input_value(&quantizer, 0), input_value(&product, 1), scale, zero_point);
    return emit(b, (NodeSpec){"DynamicQuantizeMatMul", inputs, .domain = MICROSOFT_DOMAIN}).items[0];
}

#define UNARY_SCALES .statistics = (1U << 1 | 1U << 3)
#define BINARY_SCALES .statistics = (1U << 1 | 1U << 4 | 1U << 6)

static const OpDef rows[] = {
    {"DequantizeLinear", .write_call = write_dequantize},
    {"DynamicQuantizeMatMul", .write_call = write_dynamic_quantize_matmul},
    {"MatMulIntegerToFloat", .write_call = write_matmul_integer_to_float},
    {"QGemm", .statistics = 1U << 1 | 1U << 4 | 1U << 7, .write_call = write_qgemm},
    {"QLinearAdd", BINARY_SCALES, .write_call = write_add},
    {"QLinearLeakyRelu", UNARY_SCALES, .write_call = write_leaky_relu},
    {"QLinearMul", BINARY_SCALES, .write_call = write_mul},
    {"QLinearSigmoid", UNARY_SCALES, .write_call = write_sigmoid},
    {"QuantizeLinear", .write_call = write_quantize},
};

const Family microsoft_quantized_calls = FAMILY(MICROSOFT_DOMAIN, rows);
