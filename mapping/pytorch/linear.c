// The calls of matrix products and determinants.
#include "mapping/pytorch/linear.h"

#include "mapping/pytorch/cast.h"
#include "mapping/pytorch/quantize.h"

#include "onnx/module/layer.h"
#include "onnx/rewrite/builder.h"

#include <math.h>

// PyTorch multiplies no wide unsigned integers, but int64 wraps to the same bits.
static const char *write_matmul(Call *c, Site *s) {
    Element element = input_element(s, 0);
    if (element == ELEMENT_UINT32 || element == ELEMENT_UINT64)
        return py(c, "torch.matmul(x0.long(), x1.long()).to(%s)", py_dtype(c, element));
    return c->module ? "x0 @ x1" : NULL;
}

// `matrix` is as the product takes it. An exporter that does not optimize leaves the Transpose of the weight in place.
static bool describe_linear(TorchLayer *layer, Site *s, const Value *matrix, bool is_transposed) {
    if (is_made_by(matrix, "Transpose") && input_shape(s, 1).rank == 2) {
        Site transpose = site_of(s->analysis, matrix->producer);
        Ints perm = attr_ints(&transpose, "perm");
        is_transposed ^= !perm.count || perm.items[0] == 1;
        matrix = input_value(&transpose, 0);
    }
    if (input_shape(s, 1).rank != 2 || !add_parameter(layer, (Member){"weight", matrix, is_transposed}))
        return false;
    layer->class_name = "Linear";
    layer->stem = "linear";
    layer->function = "F.linear";
    add_argument(layer, "in_features", py_int(layer->call, matrix->tensor->dims.items[!is_transposed]), NULL);
    add_argument(layer, "out_features", py_int(layer->call, matrix->tensor->dims.items[is_transposed]), NULL);
    return true;
}

static bool add_bias(TorchLayer *layer, const Site *s, const Value *bias) {
    Shape shape = fact_of(s->analysis, bias)->type.shape;
    return shape.rank == 1 && dim_same(shape.dims[0], shape_dim(output_shape(s, 0), -1)) &&
           add_parameter(layer, (Member){"bias", bias});
}

static bool matmul_layer(TorchLayer *layer, Site *s) {
    if (!describe_linear(layer, s, input_value(s, 1), true))
        return false;
    const Value *product = s->node->outputs.items[0];
    const Node *sum = product->uses == 1 && product->readers ? product->readers->node : NULL;
    if (sum && sum->graph == s->node->graph && is_made_by(first_result(sum), "Add") && sum->op->signature->since >= 7 &&
        add_bias(layer, s, sum->inputs.items[sum->inputs.items[0] == product]))
        layer->last = sum;
    layer->fixed_arguments = layer->last ? "" : "bias=False";
    return true;
}

static bool gemm_layer(TorchLayer *layer, Site *s) {
    layer->fixed_arguments = has_input(s, 2) ? "" : "bias=False";
    return !attr_int(s, "transA") && attr_float(s, "alpha") == 1 &&
           describe_linear(layer, s, input_value(s, 1), !attr_int(s, "transB")) &&
           (!has_input(s, 2) || (attr_float(s, "beta") == 1 && add_bias(layer, s, input_value(s, 2))));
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
    if (c->module && !rows)
        return py(c, "(%s.reshape(()) if x%zu.numel() == 1 else %s)", value, index, value);
    return py(c, "(%s.reshape(()) if x%zu.numel() == 1 else %s if x%zu.dim() == 1 else %s)", value, index, list, index,
              value);
}

static const char *centered(Call *c, size_t index, size_t zero, bool rows) {
    if (!has_input(c->site, zero))
        return py(c, "x%zu.int()", index);
    return py(c, "x%zu.int() - %s", index, per_line(c, zero, py_input(c, zero), rows));
}

const Definition integer_matmul_definition = {
    "integer_matmul",
    "def integer_matmul(a: Tensor, b: Tensor, a_zero_point: Tensor | int = 0, b_zero_point: Tensor | int = 0) -> "
    "Tensor:\n"
    "    \"\"\"Doubles hold the sums exactly, and GPUs multiply no matrices of int32.\"\"\"\n"
    "    return ((a.double() - a_zero_point) @ (b.double() - b_zero_point)).long().int()",
};

const char *py_integer_matmul(Call *c, const char *left, size_t left_zero, const char *right, size_t right_zero) {
    bool has_left = has_input(c->site, left_zero), has_right = has_input(c->site, right_zero);
    return py(c, "%s(%s, %s%s%s%s%s)", py_defined(c, &integer_matmul_definition), left, right, has_left ? ", " : "",
              has_left ? per_line(c, left_zero, py_input(c, left_zero), true) : "",
              !has_right ? ""
              : has_left ? ", "
                         : ", b_zero_point=",
              has_right ? per_line(c, right_zero, py_input(c, right_zero), false) : "");
}

const char *py_integer_product(Call *c, size_t left, size_t left_zero, size_t right, size_t right_zero) {
    if (c->module)
        return py_integer_matmul(c, py_input(c, left), left_zero, py_input(c, right), right_zero);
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
    {"Gemm", .write_call = write_gemm, .layer = gemm_layer},
    {"MatMul", .write_call = write_matmul, .layer = matmul_layer},
    {"MatMulInteger", .statistics = 1U << 2 | 1U << 3, .write_call = write_matmul_integer},
    {"QLinearMatMul", .write_call = write_qlinear_matmul},
};

const Family linear_calls = FAMILY(ONNX_DOMAIN, rows);
