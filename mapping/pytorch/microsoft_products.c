// The calls of ONNX Runtime's fused and quantized products.
#include "mapping/pytorch/linear.h"
#include "mapping/pytorch/quantize.h"

static const char *fused_factor(Call *c, size_t index, const char *batch_attribute, const char *attribute) {
    Shape shape = input_shape(c->site, index);
    const char *x = py_input(c, index);
    const char *moved = py(c, "%s%s%s", x, attr_int(c->site, batch_attribute) ? ".movedim(0, -2)" : "",
                           attr_int(c->site, attribute) ? ".mT" : "");
    if (shape.ranked || same_text(moved, x))
        return shape.rank > 1 ? moved : x;
    return py(c, "(%s if %s.dim() > 1 else %s)", moved, x, x);
}

static const char *write_fused_matmul(Call *c, Site *s) {
    (void)s;
    return py_times_alpha(c, py(c, "torch.matmul(%s, %s)", fused_factor(c, 0, "transBatchA", "transA"),
                                fused_factor(c, 1, "transBatchB", "transB")));
}

static const char *write_fused_gemm(Call *c, Site *s) {
    static const struct {
        const char *name, *function, *arguments;
    } activations[] = {
        {"Relu", "torch.relu", ""},
        {"Sigmoid", "torch.sigmoid", ""},
        {"Tanh", "torch.tanh", ""},
        {"Softplus", NN "softplus", ""},
        {"Softsign", NN "softsign", ""},
        {"LeakyRelu", NN "leaky_relu", ", $activation_alpha"},
        {"Elu", NN "elu", ", $activation_alpha"},
    };
    const char *product = write_gemm(c, s);
    for (size_t i = 0; i < COUNT(activations); i++)
        if (attr_is(s, "activation", activations[i].name) &&
            (!*activations[i].arguments || has_attr(s, "activation_alpha")))
            return py(c, "%s(%s%s)", activations[i].function, product, py_template(c, activations[i].arguments));
    return no_call(c, "PyTorch has two steps for it: torch.addmm, then the activation.");
}

static const char *write_gemm_fast_gelu(Call *c, Site *s) {
    return py(c, NN "gelu(torch.matmul(x0, x1)%s, approximate=\"tanh\")", has_input(s, 2) ? " + x2" : "");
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

// Each byte holds several numbers, the first in its lowest bits.
static const char *unpacked_rows(Call *c, size_t index, int bits, const char *rows) {
    return py(c, "((x%zu.reshape(%s, -1, 1) >> torch.arange(0, 8, %d, device=x0.device)) & %d).flatten(1)", index, rows,
              bits, (1 << bits) - 1);
}

static const char *write_matmul_nbits(Call *c, Site *s) {
    enum { A, B, SCALES, ZERO_POINTS, GROUPS, BIAS };
    int64_t bits = attr_int(s, "bits");
    bool has_zero = has_input(s, ZERO_POINTS);
    if ((bits != 2 && bits != 4 && bits != 8) || has_input(s, GROUPS) || (has_zero && !input_element(s, ZERO_POINTS)))
        return NULL;
    if (attr_int(s, "accuracy_level") > 1)
        c->note = "The call multiplies in the input's type, where accuracy_level lets a runtime use a coarser one.";
    const char *rows = py_int(c, attr_int(s, "N")), *columns = py_int(c, attr_int(s, "K"));
    const char *zero = !has_zero ? py_int(c, 1 << (bits - 1))
                       : input_element(s, ZERO_POINTS) == ELEMENT_UINT8
                           ? py(c, "%s[:, block]", unpacked_rows(c, ZERO_POINTS, (int)bits, rows))
                           : py(c, "x3.reshape(%s, -1)[:, block]", rows);
    return py(c,
              NN "linear(x0, (lambda block: (%s[:, :%s] - %s) * x2.reshape(%s, -1)[:, block])"
                 "(torch.arange(%s, device=x0.device) // %s)%s)",
              unpacked_rows(c, B, (int)bits, rows), columns, zero, rows, columns, py_int(c, attr_int(s, "block_size")),
              has_input(s, BIAS) ? ", x5" : "");
}

static const char *write_distances(Call *c, Site *s) {
    bool squared = attr_is(s, "metric", "sqeuclidean");
    if (!squared && !attr_is(s, "metric", "euclidean"))
        return no_call(c, "torch.cdist has no such metric.");
    return squared ? "torch.cdist(x0, x1).square()" : "torch.cdist(x0, x1)";
}

static const char *write_trilu(Call *c, Site *s) {
    c->equivalent = attr_int(s, "upper") ? "torch.triu" : "torch.tril";
    return py(c, "%s(x0%s)", c->equivalent, py_keyword(c, "diagonal", py_scalar(c, 1), "0"));
}

static const OpDef rows[] = {
    {"CDist", .write_call = write_distances},
    {"DequantizeLinear", .write_call = write_dequantize},
    {"DynamicQuantizeMatMul", .write_call = write_dynamic_quantize_matmul},
    {"FusedGemm", .write_call = write_fused_gemm},
    {"FusedMatMul", .write_call = write_fused_matmul},
    {"GemmFastGelu", .write_call = write_gemm_fast_gelu},
    {"MatMulIntegerToFloat", .write_call = write_matmul_integer_to_float},
    {"MatMulNBits", .write_call = write_matmul_nbits},
    {"QuantizeLinear", .write_call = write_quantize},
    {"TransposeMatMul", .write_call = write_fused_matmul},
    {"Trilu", .write_call = write_trilu},
};

const Family microsoft_products_calls = FAMILY(MICROSOFT_DOMAIN, rows);
