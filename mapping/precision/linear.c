#include "onnx/precision/numerics.h"
#include "onnx/rewrite/builder.h"

// A column times a row sums nothing. Rotary embeddings multiply frequencies and positions this way.
static Value *multiply_elementwise(Builder *b, Site *s) {
    Shape left = input_shape(s, 0), right = input_shape(s, 1);
    if (left.rank < 2 || right.rank < 2 || !dim_is(shape_dim(left, -1), 1) || !dim_is(shape_dim(right, -2), 1))
        return NULL;
    return EMIT(b, "Mul", input_value(s, 0), input_value(s, 1));
}

static const Pattern outer_product = {"outer-product", "written as Mul, which keeps all digits of the positions",
                                      multiply_elementwise};

// As for the coordinates of a point.
static bool sums_few(Dim inner) {
    return dim_proves(inner, AT_MOST, dim_of(3));
}

static Numerics matmul_numerics(const Site *s) {
    return (Numerics){.sums_few = sums_few(shape_dim(input_shape(s, 0), -1)), .exact_form = &outer_product};
}

static Numerics gemm_numerics(const Site *s) {
    Dim inner = shape_dim(input_shape(s, 0), attr_int(s, "transA") ? 0 : 1);
    return (Numerics){.has_operand_attributes = true, .sums_few = sums_few(inner)};
}

static const OpDef rows[] = {
    {"Det", NUMERICS(GROWS)},
    {"Gemm", NUMERICS(.decide = gemm_numerics)},
    {"MatMul", NUMERICS(.decide = matmul_numerics)},
};

const Family linear_precision = FAMILY(ONNX_DOMAIN, rows);
