// Matrix products and determinants between opsets.
#include "mapping/opsets/exact_sums.h"

static Value *without_broadcast(Builder *b, Site *s) {
    (void)s;
    drop_attr(b, "broadcast");
    return NULL;
}

static Value *with_addend(Builder *b, Site *s) {
    if (has_input(s, 2))
        return NULL;
    drop_attr(b, "beta");
    set_input(b, 2, scalar_like(b, input_value(s, 0), 0));
    return NULL;
}

// A scale or zero point of the left factor. A list of them has one for each row.
static Value *by_rows(Builder *b, Value *x) {
    if (!x || dim_is(shape_elements(value_shape(b, x)), 1))
        return x;
    return rank_of(b, x) == 1 ? unsqueeze(b, x, INT_LIST(1)) : x;
}

static Value *centered(Builder *b, Value *x, Value *zero, Element element) {
    x = cast_to(b, x, element);
    return zero ? EMIT(b, "Sub", x, cast_to(b, zero, element)) : x;
}

// Few runtimes have a MatMul of integers, and none before opset 9. A double holds the longest sums exactly.
static Value *integer_product(Builder *b, Value *left, Value *left_zero, Value *right, Value *right_zero) {
    Shape columns = value_shape(b, right);
    Dim products = shape_dim(value_shape(b, left), -1);
    products = dim_is_constant(products) ? products : shape_dim(columns, columns.rank == 1 ? 0 : -2);
    Element element = sums_fit_floats(products) ? ELEMENT_FLOAT : target_opset(b) < 9 ? ELEMENT_DOUBLE : ELEMENT_INT32;
    left = centered(b, left, by_rows(b, left_zero), element);
    right = centered(b, right, right_zero, element);
    return element == ELEMENT_FLOAT ? exact_sums(b, "MatMul", (Attributes){0}, left, right, products)
                                    : EMIT(b, "MatMul", left, right);
}

static Value *lower_matmul_integer(Builder *b, Site *s) {
    Value *sums = integer_product(b, input_value(s, 0), input_value(s, 2), input_value(s, 1), input_value(s, 3));
    return cast_to(b, sums, ELEMENT_INT32);
}

static Value *lower_qlinear_matmul(Builder *b, Site *s) {
    enum { A, A_SCALE, A_ZERO, B, B_SCALE, B_ZERO, Y_SCALE, Y_ZERO };
    const size_t quantized[] = {A, B, Y_ZERO};
    for (size_t i = 0; i < COUNT(quantized); i++)
        if (input_element(s, quantized[i]) != ELEMENT_INT8 && input_element(s, quantized[i]) != ELEMENT_UINT8)
            return refuse(b, "it takes only 8-bit integers before opset 21, and has %s", input_label(s, quantized[i]));
    Value *real[Y_ZERO + 1];
    const size_t factors[] = {A_SCALE, B_SCALE, Y_SCALE, Y_ZERO};
    for (size_t i = 0; i < COUNT(factors); i++)
        real[factors[i]] = cast_to(b, input_value(s, factors[i]), ELEMENT_FLOAT);
    Value *y = integer_product(b, input_value(s, A), input_value(s, A_ZERO), input_value(s, B), input_value(s, B_ZERO));
    Value *scale = EMIT(b, "Mul", by_rows(b, real[A_SCALE]), real[B_SCALE]);
    scale = EMIT(b, "Div", scale, by_rows(b, real[Y_SCALE]));
    y = EMIT(b, "Round", EMIT(b, "Mul", cast_to(b, y, ELEMENT_FLOAT), scale));
    y = EMIT(b, "Add", y, by_rows(b, real[Y_ZERO]));
    double lowest = input_element(s, Y_ZERO) == ELEMENT_INT8 ? INT8_MIN : 0;
    y = EMIT(b, "Clip", y, scalar_like(b, y, lowest), scalar_like(b, y, lowest + UINT8_MAX));
    return cast_to(b, y, input_element(s, Y_ZERO));
}

// The determinant of the rows from `row` on, in the columns whose bits are set.
static Value *minor_of(Builder *b, Value *cells[MAX_DET_SIDE][MAX_DET_SIDE], int row, unsigned columns) {
    Value *sum = NULL;
    int terms = 0;
    for (int column = 0; column < MAX_DET_SIDE; column++) {
        unsigned rest = columns & ~(1U << column);
        if (rest == columns)
            continue;
        Value *term = rest ? EMIT(b, "Mul", cells[row][column], minor_of(b, cells, row + 1, rest)) : cells[row][column];
        sum = terms ? EMIT(b, terms % 2 ? "Sub" : "Add", sum, term) : term;
        terms++;
    }
    return sum;
}

// In double, as the terms may cancel.
static Value *lower_det(Builder *b, Site *s) {
    int rank = rank_of(b, input_value(s, 0));
    Dim side = shape_dim(input_shape(s, 0), -1);
    if (!dim_is_constant(side) || side.value < 1 || side.value > MAX_DET_SIDE)
        return refuse(b, "only matrices with a known side of 1 to %d are written out, and it has %s", MAX_DET_SIDE,
                      input_label(s, 0));
    Value *x = cast_to(b, input_value(s, 0), ELEMENT_DOUBLE), *cells[MAX_DET_SIDE][MAX_DET_SIDE] = {0};
    Attributes axis = ATTRS(INT_ATTR("axis", rank - 2));
    for (int row = 0; row < side.value; row++) {
        Value *line = EMIT_WITH(b, "Gather", axis, x, const_int(b, row));
        for (int column = 0; column < side.value; column++)
            cells[row][column] = EMIT_WITH(b, "Gather", axis, line, const_int(b, column));
    }
    return cast_to(b, minor_of(b, cells, 0, (1U << side.value) - 1), input_element(s, 0));
}

static const OpDef rows[] = {
    {"Det", .lower = lower_det},
    {"Gemm", .since = 7, .up = without_broadcast},
    {"Gemm", .since = 11, .down = with_addend},
    {"MatMulInteger", .lower = lower_matmul_integer},
    {"QLinearMatMul", .lower = lower_qlinear_matmul},
};

const Family linear_opsets = FAMILY(ONNX_DOMAIN, rows);
