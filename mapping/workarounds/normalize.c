// Other forms of the normalizations, for targets.
#include "mapping/opsets/spatial.h"

// A norm of 0 gives zeros, so it divides as 1.
static Value *divided_by_norm(Builder *b, Site *s) {
    Value *x = as_real(b, input_value(s, 0));
    Ints axis = INT_LIST(attr_int(s, "axis"));
    Value *norm = attr_int(s, "p") == 1 ? reduce(b, "ReduceSum", EMIT(b, "Abs", x), axis, true)
                                        : EMIT(b, "Sqrt", reduce(b, "ReduceSum", EMIT(b, "Mul", x, x), axis, true));
    Value *is_zero = EMIT(b, "Sub", scalar_like(b, x, 1), EMIT(b, "Sign", norm));
    return cast_to(b, EMIT(b, "Div", x, EMIT(b, "Add", norm, is_zero)), input_element(s, 0));
}

// An even size has its odd channel behind.
static Value *divided_by_neighbours(Builder *b, Site *s) {
    int64_t size = attr_int(s, "size"), pads[2 * MAX_RANK] = {0};
    int rank = input_shape(s, 0).rank;
    if (rank < 2 || size < 1 || size > MAX_LOWERED_KERNEL)
        return NULL;
    pads[1] = (size - 1) / 2;
    pads[rank + 1] = size / 2;
    Value *x = as_real(b, input_value(s, 0)), *sum = NULL;
    Value *squares = EMIT(b, "Pad", EMIT(b, "Mul", x, x), const_ints(b, (Ints){pads, 2 * (size_t)rank}));
    for (int64_t i = 0; i < size; i++) {
        Value *part = slice(b, squares, 1, i, i == size - 1 ? INT64_MAX : i + 1 - size);
        sum = sum ? EMIT(b, "Add", sum, part) : part;
    }
    Value *base = plus(b, times(b, sum, attr_float(s, "alpha") / (double)size), attr_float(s, "bias"));
    Value *y = EMIT(b, "Div", x, EMIT(b, "Pow", base, scalar_like(b, x, attr_float(s, "beta"))));
    return cast_to(b, y, input_element(s, 0));
}

static Value *by_spatial_moments(Builder *b, Site *s) {
    int rank = input_shape(s, 0).rank;
    if (rank < 3)
        return NULL;
    Ints axes = axis_range(b, 2, rank);
    Value *x = as_real(b, input_value(s, 0)), *centred = EMIT(b, "Sub", x, reduce(b, "ReduceMean", x, axes, true));
    Value *variance = reduce(b, "ReduceMean", EMIT(b, "Mul", centred, centred), axes, true);
    Value *y = EMIT(b, "Div", centred, EMIT(b, "Sqrt", plus(b, variance, attr_float(s, "epsilon"))));
    y = EMIT(b, "Mul", y, along_axis(b, alike(b, input_value(s, 1), x), 1, rank));
    y = EMIT(b, "Add", y, along_axis(b, alike(b, input_value(s, 2), x), 1, rank));
    return cast_to(b, y, input_element(s, 0));
}

static const OpDef rows[] = {
    {"InstanceNormalization", .workarounds = WORKAROUNDS(by_spatial_moments)},
    {"LRN", .workarounds = WORKAROUNDS(divided_by_neighbours)},
    {"LayerNormalization", .spare_outputs = 1U << 1 | 1U << 2},
    {"LpNormalization", .workarounds = WORKAROUNDS(divided_by_norm)},
};

const Family normalize_workarounds = FAMILY(ONNX_DOMAIN, rows);
