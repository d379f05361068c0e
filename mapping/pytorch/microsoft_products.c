// The calls of ONNX Runtime's fused products, and of its other operators on matrices.
#include "mapping/pytorch/linear.h"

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
    {"FusedGemm", .write_call = write_fused_gemm},
    {"FusedMatMul", .write_call = write_fused_matmul},
    {"GemmFastGelu", .write_call = write_gemm_fast_gelu},
    {"TransposeMatMul", .write_call = write_fused_matmul},
    {"Trilu", .write_call = write_trilu},
};

const Family microsoft_products_calls = FAMILY(MICROSOFT_DOMAIN, rows);
