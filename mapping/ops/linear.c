// Matrix products and determinants.
#include "mapping/ops/linear.h"

#include "mapping/ops/quantize.h"
#include "onnx/evaluate/fold.h"

Factor factor_of(Site *s, size_t index) {
    return (Factor){index, input_of_ranks(s, index, 1, MAX_RANK)};
}

Factor transposed_by(Site *s, Factor factor, const char *attribute) {
    Shape shape = factor.shape;
    if (shape.rank >= 2 && attr_int(s, attribute))
        factor.shape = shape_concat(s->arena, shape_slice(shape, 0, shape.rank - 2),
                                    SHAPE(s->arena, shape_dim(shape, -1), shape_dim(shape, -2)));
    return factor;
}

static Shape batch_axes(Shape shape) {
    return shape.rank > 2 ? shape_slice(shape, 0, shape.rank - 2) : SCALAR_SHAPE;
}

static void expect_inner_size(Site *s, Factor left, Factor right) {
    Dim columns = shape_dim(left.shape, -1), rows = shape_dim(right.shape, right.shape.rank > 1 ? -2 : -1);
    if (demand(s, columns, EQUAL, rows))
        return;
    bool fits_transposed = dim_same(columns, shape_dim(right.shape, -1));
    fail_input(s, right.index, RULE_SHAPE_MISMATCH,
               !fits_transposed    ? "give the left operand as many columns as the right one has rows"
               : attr(s, "transB") ? "the right operand fits the other way round; check transB"
                                   : "the right operand fits the other way round; Transpose its last two axes",
               "%s cannot multiply %s by %s: the inner sizes are %s and %s", s->node->op_type,
               input_label(s, left.index), input_label(s, right.index), dim_text(s->arena, columns),
               dim_text(s->arena, rows));
}

Shape product_shape(Site *s, Factor left, Factor right) {
    Shape a = left.shape, b = right.shape;
    if (!a.rank || !b.rank)
        return UNKNOWN_SHAPE;
    expect_inner_size(s, left, right);
    Shape batch = broadcast_shapes(s, batch_axes(a), batch_axes(b), right.index);
    if (!batch.ranked)
        return UNKNOWN_SHAPE;
    Dim dims[MAX_RANK + 2];
    size_t rank = 0;
    for (int axis = 0; axis < batch.rank; axis++)
        dims[rank++] = batch.dims[axis];
    if (a.rank > 1)
        dims[rank++] = shape_dim(a, -2);
    if (b.rank > 1)
        dims[rank++] = shape_dim(b, -1);
    return shape_of(s->arena, dims, rank);
}

Shape gemm_shape(Site *s, size_t left, size_t right) {
    Factor a = {left, input_of_rank(s, left, 2)};
    Factor b = {right, input_of_rank(s, right, 2)};
    return product_shape(s, transposed_by(s, a, "transA"), transposed_by(s, b, "transB"));
}

void expect_per_line(Site *s, size_t index, Factor factor, int axis) {
    if (input_shape(s, index).rank <= 1)
        expect_one_or_each(s, index, shape_dim(factor.shape, axis), axis == -1 ? "columns" : "rows");
    else if (factor.shape.rank >= 2)
        expect_broadcast_to(s, index, shape_with(s->arena, factor.shape, axis == -1 ? -2 : -1, dim_of(1)));
}

Shape square_matrices(Site *s) {
    Shape x = input_of_ranks(s, 0, 2, MAX_RANK);
    expect_dim(s, 0, -1, shape_dim(x, -2), "the rows of a square matrix");
    return x;
}

void infer_matmul(Site *s) {
    Factor a = factor_of(s, 0), b = factor_of(s, 1);
    set_output_shape(s, 0, product_shape(s, a, b));
}

// Of floats with at least two axes, as in the table of a rotary embedding.
static bool fold_matmul(Fold *f, Site *s) {
    Shape a = input_shape(s, 0), b = input_shape(s, 1), batch = batch_axes(f->shape);
    size_t inner = (size_t)shape_dim(a, -1).value, steps;
    if (!f->may_round || !element_is_float(f->element) || a.rank < 2 || b.rank < 2 ||
        __builtin_mul_overflow(f->count, inner, &steps) || !afford(f, steps))
        return false;
    size_t rows = (size_t)shape_dim(a, -2).value, columns = (size_t)shape_dim(b, -1).value;
    for (size_t i = 0; i < f->count; i++) {
        size_t matrix = i / columns / rows;
        size_t row = (broadcast_position(batch_axes(a), batch, matrix) * rows + i / columns % rows) * inner;
        size_t column = broadcast_position(batch_axes(b), batch, matrix) * inner * columns + i % columns;
        Number sum = real_number(0);
        for (size_t j = 0; j < inner; j++)
            sum = number_add(sum, number_mul(operand(f, 0, row + j), operand(f, 1, column + j * columns)));
        put(f, i, sum);
    }
    return true;
}

void infer_gemm(Site *s) {
    Shape y = gemm_shape(s, 0, 1);
    expect_broadcast_to(s, 2, y);
    set_output_shape(s, 0, y);
}

static void infer_matmul_integer(Site *s) {
    infer_matmul(s);
    expect_per_line(s, 2, factor_of(s, 0), -2);
    expect_per_line(s, 3, factor_of(s, 1), -1);
}

static void infer_qlinear_matmul(Site *s) {
    Factor a = factor_of(s, 0), b = factor_of(s, 3);
    Factor y = {.shape = product_shape(s, a, b)};
    for (size_t i = 0; i < 2; i++) {
        expect_per_line(s, 1 + i, a, -2);
        expect_per_line(s, 4 + i, b, -1);
        expect_per_line(s, 6 + i, y, -2);
    }
    expect_zero_point(s, 2, 1);
    expect_zero_point(s, 5, 4);
    expect_zero_point(s, 7, 6);
    set_output_shape(s, 0, y.shape);
}

static void infer_det(Site *s) {
    Shape x = square_matrices(s);
    if (x.ranked)
        set_output_shape(s, 0, batch_axes(x));
}

static const OpDef rows[] = {
    {"Det", PURE, .can = NEED_CONTIGUOUS, .infer = infer_det, .torch = "torch.linalg.det",
     .call = "torch.linalg.det(x0)"},
    {"Gemm", PURE, PRODUCT, .infer = infer_gemm, .torch = "torch.addmm"},
    {"MatMul", PURE, PRODUCT, .infer = infer_matmul, .fold = fold_matmul, .torch = "torch.matmul",
     .call = "torch.matmul(x0, x1)"},
    {"MatMulInteger", PURE, PRODUCT, .infer = infer_matmul_integer,
     .note = "PyTorch has no public integer product with zero points: subtract them in int32, then use torch.matmul."},
    {"QLinearMatMul", PURE, PRODUCT, .infer = infer_qlinear_matmul, .torch = "torch.ao.nn.quantized.Linear",
     .statistics = 1U << 1 | 1U << 4 | 1U << 6},
};

const Family linear_ops = FAMILY(ONNX_DOMAIN, rows);
