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

static const OpDef rows[] = {
    {"Det", NUMERICS(GROWS)},
    {"MatMul", NUMERICS(.exact_form = &outer_product)},
};

const Family linear_precision = FAMILY(ONNX_DOMAIN, rows);
