#include "mapping/workarounds/forms.h"

#include "onnx/proto/tensors.h"

bool fits_int32(Dim size) {
    return dim_proves(size, AT_MOST, dim_of(INT32_MAX));
}

bool is_fixed_and_filled(Shape shape) {
    return shape_is_static(shape) && dim_proves(shape_elements(shape), GREATER, dim_of(0));
}

bool copied_constant(Builder *b, Value *value, Shape shape, Value **copy) {
    const Tensor *tensor = value_fact(b, stored_if_known(b, value))->tensor;
    if (!tensor || !shape_is_static(shape))
        return false;
    int64_t sizes[MAX_RANK];
    Document *document = b->site->analysis->model->document;
    *copy = named_constant(b, value->name, reshaped_tensor(document, tensor, static_dims(shape, sizes)));
    return true;
}

Value *reshape_to(Builder *b, Value *x, Shape shape) {
    if (shape_same(value_shape(b, x), shape))
        return x;
    if (is_made_by(x, "Reshape") && shape_same(value_shape(b, x->producer->inputs.items[0]), shape))
        return x->producer->inputs.items[0];
    Value *copy;
    int64_t sizes[MAX_RANK];
    if (copied_constant(b, x, shape, &copy))
        return copy;
    return stored_if_known(b, EMIT(b, "Reshape", x, const_ints(b, static_dims(shape, sizes))));
}

Value *raised(Builder *b, Value *x, int rank) {
    Shape shape = value_shape(b, x);
    if (!shape.ranked || shape.rank > 1 || shape.rank >= rank)
        return x;
    int64_t sizes[MAX_RANK];
    for (int axis = 0; axis < rank; axis++)
        sizes[axis] = 1;
    Ints dims = {sizes, (size_t)rank};
    sizes[rank - 1] = is_fixed_and_filled(shape) ? shape_elements(shape).value : -1;
    return sizes[rank - 1] > 0 ? reshape_to(b, x, shape_of_ints(b->arena, dims))
                               : EMIT(b, "Reshape", x, const_ints(b, dims));
}

Value *lowered(Builder *b, Value *x, size_t output) {
    Shape shape = output_shape(b->site, output);
    if (!shape.ranked || shape.rank > 1)
        return x;
    return is_fixed_and_filled(shape) ? reshape_to(b, x, shape) : EMIT(b, "Reshape", x, INTS(b, -1));
}

bool axis_from_front(const Site *s, int64_t axis, int64_t *positive) {
    Shape shape = input_shape(s, 0);
    *positive = axis < 0 ? axis + shape.rank : axis;
    return shape.ranked && *positive >= 0 && *positive < shape.rank;
}

Value *on_matrices(Builder *b, Site *s) {
    Shape result = output_shape(s, 0);
    size_t count = has_trait(s->op, BROADCASTS) ? input_count(s) : 1;
    for (size_t i = 0; result.ranked && i < count; i++)
        if (input_shape(s, i).ranked && (input_shape(s, i).rank == 1 || (!result.rank && !i)))
            set_input(b, i, raised(b, input_value(s, i), result.rank > 2 ? result.rank : 2));
    return b->edited ? lowered(b, emit_step(b).items[0], 0) : NULL;
}

Value *without_broadcasting(Builder *b, Site *s) {
    Shape result = output_shape(s, 0);
    Value *whole = NULL;
    for (size_t i = 0; i < input_count(s); i++)
        whole = result.ranked && shape_same(input_shape(s, i), result) ? input_value(s, i) : whole;
    int64_t sizes[MAX_RANK];
    for (size_t i = 0; (whole || shape_is_static(result)) && i < input_count(s); i++) {
        // A constant would be stored in its new size.
        if (shape_same(input_shape(s, i), result) || computed_constant(b, input_value(s, i)))
            continue;
        Value *shape = shape_is_static(result) ? const_ints(b, static_dims(result, sizes)) : EMIT(b, "Shape", whole);
        set_input(b, i, EMIT(b, "Expand", input_value(s, i), shape));
    }
    return NULL;
}

Value *apart_from_operands(Builder *b, Site *s) {
    static const char *const fused[] = {"Add", "Clip",     "Div",       "Gather",   "MatMul",
                                        "Mul", "ReduceL2", "ReduceSum", "Softplus", "Tanh"};
    for (size_t i = 0; i < input_count(s); i++)
        for (size_t k = 0; k < COUNT(fused) && input_shape(s, i).rank > 1; k++)
            if (is_made_by(input_value(s, i), fused[k]))
                set_input(b, i, EMIT(b, "Identity", input_value(s, i)));
    return NULL;
}

Value *along_a_row(Builder *b, Site *s) {
    if (input_shape(s, 0).rank != 1 || attr_int(s, "axis") > 0)
        return NULL;
    set_input(b, 0, raised(b, input_value(s, 0), 2));
    set_attr(b, INT_ATTR("axis", 1));
    Values outputs = emit_step(b);
    for (size_t i = 0; i < outputs.count; i++)
        if (has_output(s, i))
            give(b, i, lowered(b, outputs.items[i], i));
    return NULL;
}
