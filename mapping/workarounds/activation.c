// Other forms of activations, for targets.
#include "mapping/opsets/numbers.h"
#include "mapping/workarounds/forms.h"

// Before opset 13, all axes from `axis` on count as one.
static Value *along_the_last_axis(Builder *b, Site *s) {
    int64_t axis;
    Value *x = input_value(s, 0);
    if (!axis_from_front(s, attr_int(s, "axis"), &axis))
        return NULL;
    int rank = input_shape(s, 0).rank;
    set_attr(b, INT_ATTR("axis", s->version >= 11 ? -1 : axis == rank - 1 ? axis : 1));
    if (axis == rank - 1)
        return NULL;
    if (s->version < 13) {
        set_input(b, 0, EMIT_WITH(b, "Flatten", ATTRS(INT_ATTR("axis", axis)), x));
        return reshape_like(b, emit_step(b).items[0], x);
    }
    int64_t *swap = COPY_ARRAY(b->arena, int64_t, axis_range(b, 0, rank).items, (size_t)rank);
    swap[axis] = rank - 1;
    swap[rank - 1] = axis;
    set_input(b, 0, transpose(b, x, (Ints){swap, (size_t)rank}));
    return transpose(b, emit_step(b).items[0], (Ints){swap, (size_t)rank});
}

static Value *hardmax_by_index(Builder *b, Site *s) {
    int64_t axis;
    Shape shape = input_shape(s, 0);
    if (!axis_from_front(s, attr_int(s, "axis"), &axis) || (s->version < 13 && axis != shape.rank - 1) ||
        !dim_proves(shape.dims[axis], GREATER, dim_of(0)))
        return NULL;
    Value *x = input_value(s, 0), *first = EMIT_WITH(b, "ArgMax", ATTRS(INT_ATTR("axis", axis)), x);
    Value *positions = unsqueeze(b, count_up_to(b, size_of(b, x, axis)), axis_range(b, 1, shape.rank - axis));
    return as_result(b, EMIT(b, "Equal", first, stored_if_known(b, positions)));
}

static Value *hard_sigmoid_by_clipping(Builder *b, Site *s) {
    Value *x = with_number(b, "Mul", working_input(b, 0), attr_float(s, "alpha"));
    x = with_number(b, "Add", x, attr_float(s, "beta"));
    return as_result(b, EMIT(b, "Clip", x, scalar_like(b, x, 0), scalar_like(b, x, 1)));
}

static const OpDef rows[] = {
    ON_MATRICES("Celu"),
    ON_MATRICES("Elu"),
    ON_MATRICES("Gelu"),
    {"HardSigmoid", .workarounds = WORKAROUNDS(on_matrices, hard_sigmoid_by_clipping)},
    ON_MATRICES("HardSwish"),
    {"Hardmax", .workarounds = WORKAROUNDS(hardmax_by_index, along_the_last_axis)},
    ON_MATRICES("LeakyRelu"),
    {"LogSoftmax", .workarounds = WORKAROUNDS(with_positive_axes, along_a_row, along_the_last_axis)},
    ON_MATRICES("Mish"),
    ON_MATRICES("Relu"),
    ON_MATRICES("Selu"),
    ON_MATRICES("Shrink"),
    ON_MATRICES("Sigmoid"),
    {"Softmax", .workarounds = WORKAROUNDS(with_positive_axes, along_a_row, along_the_last_axis)},
    ON_MATRICES("Softplus"),
    ON_MATRICES("Softsign"),
    {"Tanh", .workarounds = WORKAROUNDS(on_matrices, apart_from_operands)},
    ON_MATRICES("ThresholdedRelu"),
};

const Family activation_workarounds = FAMILY(ONNX_DOMAIN, rows);
