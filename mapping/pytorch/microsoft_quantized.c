// The calls of ONNX Runtime's quantized operators: to floats, through the plain operator, and back.
#include "mapping/pytorch/linear.h"
#include "mapping/pytorch/quantize.h"

static const char *less_zero_point(Call *c, const char *value, size_t zero_point) {
    return has_input(c->site, zero_point) ? py(c, "(%s - x%zu)", value, zero_point) : value;
}

// An input's scale and zero point come right after it.
static const char *real(Call *c, size_t index) {
    return py(c, "%s * x%zu", less_zero_point(c, py(c, "x%zu.float()", index), index + 2), index + 1);
}

static const char *requantized(Call *c, const char *value, size_t scale) {
    return py_quantized(c, py(c, "%s / x%zu", value, scale),
                        has_input(c->site, scale + 1) ? py_input(c, scale + 1) : NULL, output_element(c->site, 0));
}

static const char *write_add(Call *c, Site *s) {
    (void)s;
    return requantized(c, py(c, "(%s + %s)", real(c, 0), real(c, 3)), 6);
}

static const char *write_mul(Call *c, Site *s) {
    (void)s;
    return requantized(c, py(c, "(%s) * (%s)", real(c, 0), real(c, 3)), 6);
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

static const char *write_dynamic_quantize_matmul(Call *c, Site *s) {
    return py_dynamic_quantized(c, "x0",
                                py(c, "torch.matmul(y.int() - zero, x1.int()%s) * (scale * x2)%s",
                                   has_input(s, 3) ? " - x3" : "", has_input(s, 4) ? " + x4" : ""));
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
