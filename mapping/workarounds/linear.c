// Other forms of matrix products, for targets.
#include "mapping/opsets/spatial.h"
#include "mapping/workarounds/forms.h"

static Value *of_matrices(Builder *b, Site *s) {
    Value *left = input_value(s, 0), *right = input_value(s, 1);
    bool is_row = rank_of(b, left) == 1, is_column = rank_of(b, right) == 1;
    if (!is_row && !is_column)
        return NULL;
    left = is_row ? stored_if_known(b, unsqueeze(b, left, INT_LIST(0))) : left;
    right = is_column ? stored_if_known(b, unsqueeze(b, right, INT_LIST(1))) : right;
    Value *y = EMIT(b, "MatMul", left, right);
    int rank = rank_of(b, y);
    return squeeze(b, y, axis_range(b, rank - 1 - is_row, rank - 1 + is_column));
}

static Value *with_whole_batches(Builder *b, Site *s) {
    Shape y = output_shape(s, 0);
    if (input_shape(s, 0).rank < 2 || input_shape(s, 1).rank < 2 || !shape_is_static(y))
        return NULL;
    int64_t sizes[MAX_RANK];
    Ints batch = static_dims(y, sizes);
    sizes[y.rank - 2] = sizes[y.rank - 1] = 1;
    for (size_t i = 0; i < 2; i++) {
        Shape factor = input_shape(s, i);
        Dim matrices = shape_elements(shape_slice(factor, 0, factor.rank - 2));
        if (!dim_is(matrices, 1) && !dim_same(matrices, shape_elements(shape_slice(y, 0, y.rank - 2))))
            set_input(b, i, EMIT(b, "Expand", input_value(s, i), const_ints(b, batch)));
    }
    return NULL;
}

static Value *factor_of(Builder *b, Site *s, size_t index, const char *transposes) {
    Value *x = input_value(s, index);
    return attr_int(s, transposes) ? stored_if_known(b, transpose(b, x, INT_LIST(1, 0))) : x;
}

static Value *as_product_and_sum(Builder *b, Site *s) {
    double alpha = attr_float(s, "alpha"), beta = attr_float(s, "beta");
    if (!element_is_float(input_element(s, 0)) && (alpha != 1 || beta != 1))
        return NULL;
    Value *y = times(b, EMIT(b, "MatMul", factor_of(b, s, 0, "transA"), factor_of(b, s, 1, "transB")), alpha);
    // With a beta of 0, runtimes do not read C.
    return has_input(s, 2) && beta != 0 ? EMIT(b, "Add", y, times(b, input_value(s, 2), beta)) : y;
}

static const OpDef rows[] = {
    {"Gemm", .workarounds = WORKAROUNDS(as_product_and_sum)},
    {"MatMul", .workarounds = WORKAROUNDS(of_matrices, with_whole_batches)},
};

const Family linear_workarounds = FAMILY(ONNX_DOMAIN, rows);
