// The calls of matrix products and determinants.
#include "mapping/pytorch/linear.h"

#include "mapping/pytorch/cast.h"
#include "mapping/pytorch/quantize.h"

#include <math.h>

// PyTorch multiplies no wide unsigned integers, but int64 wraps to the same bits.
static const char *write_matmul(Call *c, Site *s) {
    Element element = input_element(s, 0);
    if (element == ELEMENT_UINT32 || element == ELEMENT_UINT64)
        return py(c, "torch.matmul(x0.long(), x1.long()).to(%s)", py_dtype(c, element));
    return NULL;
}

const char *py_times_alpha(Call *c, const char *value) {
    float alpha = attr_float_or(c->site, "alpha", 1);
    return alpha == 1 ? value : py(c, "%s * %s", py_float(c, alpha), value);
}

static const char *whole_factor(Call *c, const char *name) {
    float factor = attr_float(c->site, name);
    if (fabsf(factor) <= 0x1p24F && factor == truncf(factor))
        return factor == 1 ? "" : py(c, "%d * ", (int)factor);
    no_call(c, "PyTorch scales a product of integers only by whole numbers.");
    return "";
}

const char *write_gemm(Call *c, Site *s) {
    bool transposed = attr_int(s, "transB"), biased = has_input(s, 2);
    const char *a = attr_int(s, "transA") ? "x0.T" : "x0", *b = transposed ? "x1.T" : "x1";
    if (element_is_integer(input_element(s, 0)))
        return py(c, "(%storch.mm(%s.long(), %s.long())%s).to(x0.dtype)", whole_factor(c, "alpha"), a, b,
                  biased ? py(c, " + %sx2.long()", whole_factor(c, "beta")) : "");
    if (transposed && attr_float(s, "alpha") == 1 &&
        (!biased || (attr_float(s, "beta") == 1 && input_shape(s, 2).rank == 1))) {
        c->equivalent = "torch.nn.Linear";
        return py(c, NN "linear(%s, %s)", a, py_inputs(c, 1));
    }
    if (!biased)
        return py_times_alpha(c, py(c, "torch.mm(%s, %s)", a, b));
    return py(c, "torch.addmm(x2, %s, %s%s)", a, b, py_template(c, "{, beta=$beta|1.0}{, alpha=$alpha|1.0}"));
}

static const char *write_det(Call *c, Site *s) {
    Element element = input_element(s, 0);
    if (element == ELEMENT_FLOAT || element == ELEMENT_DOUBLE)
        return NULL;
    return py(c, "torch.linalg.det(x0.%s()).to(x0.dtype)", element ? "float" : "double");
}

// A scale or zero point. A list has a value for each row or for each column.
static const char *per_line(Call *c, size_t index, const char *value, bool rows) {
    Shape shape = input_shape(c->site, index);
    if (shape.ranked && shape.rank != 1)
        return value;
    if (dim_is(shape_elements(shape), 1))
        return py(c, "%s.reshape(())", value);
    const char *list = rows ? py(c, "%s.unsqueeze(-1)", value) : value;
    if (dim_is_constant(shape_elements(shape)))
        return list;
    return py(c, "(%s.reshape(()) if x%zu.numel() == 1 else %s if x%zu.dim() == 1 else %s)", value, index, list, index,
              value);
}

static const char *centered(Call *c, size_t index, size_t zero, bool rows) {
    if (!has_input(c->site, zero))
        return py(c, "x%zu.int()", index);
    return py(c, "x%zu.int() - %s", index, per_line(c, zero, py_input(c, zero), rows));
}

const char *py_integer_product(Call *c, size_t left, size_t left_zero, size_t right, size_t right_zero) {
    return py(c, "torch.matmul(%s, %s)", centered(c, left, left_zero, true), centered(c, right, right_zero, false));
}

static const char *write_matmul_integer(Call *c, Site *s) {
    (void)s;
    return py_integer_product(c, 0, 2, 1, 3);
}

static const char *write_qlinear_matmul(Call *c, Site *s) {
    enum { A, A_SCALE, A_ZERO, B, B_SCALE, B_ZERO, Y_SCALE, Y_ZERO };
    if (!element_is_integer(input_element(s, A)) || !element_is_integer(input_element(s, B)))
        return no_call(c, "PyTorch has a quantized product only for integers.");
    const char *y =
        py(c, "%s * (%s * %s / %s)", py_integer_product(c, A, A_ZERO, B, B_ZERO),
           per_line(c, A_SCALE, py_single(c, A_SCALE), true), per_line(c, B_SCALE, py_single(c, B_SCALE), false),
           per_line(c, Y_SCALE, py_single(c, Y_SCALE), true));
    return py_quantized(c, y, per_line(c, Y_ZERO, py_single(c, Y_ZERO), true), output_element(s, 0));
}

static const OpDef rows[] = {
    {"Det", .write_call = write_det},
    {"Gemm", .write_call = write_gemm},
    {"MatMul", .write_call = write_matmul},
    {"MatMulInteger", .write_call = write_matmul_integer},
    {"QLinearMatMul", .write_call = write_qlinear_matmul},
};

const Family linear_calls = FAMILY(ONNX_DOMAIN, rows);
