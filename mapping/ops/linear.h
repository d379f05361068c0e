// The shapes of matrix products, which their fused and quantized forms share.
#pragma once

#include "onnx/check/infer.h"

#define PRODUCT .can = (NEED_CONTIGUOUS | BROADCAST_INSIDE)

// An operand of a product: the input that it comes from, and its shape after any transposition.
typedef struct {
    size_t index;
    Shape shape;
} Factor;

Factor factor_of(Site *s, size_t index);
// With its last two axes swapped, if it has two and the attribute of that name is set.
Factor transposed_by(Site *s, Factor factor, const char *attribute);
// As NumPy's matmul: a list is a row on the left and a column on the right, and the leading axes broadcast.
Shape product_shape(Site *s, Factor left, Factor right);
// Of two matrices under transA and transB.
Shape gemm_shape(Site *s, size_t left, size_t right);
// A scale or zero point: one for the whole factor, or one for each row (axis -2) or column (axis -1).
void expect_per_line(Site *s, size_t index, Factor factor, int axis);
// The first input, which must be a matrix with equal sides or a batch of them.
Shape square_matrices(Site *s);

void infer_matmul(Site *s);
void infer_gemm(Site *s);
