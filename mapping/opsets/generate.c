// Constants, ranges and random numbers between opsets.
#include "mapping/opsets/indexing.h"
#include "onnx/proto/tensors.h"

static Document *document_of(const Site *s) {
    return s->analysis->model->document;
}

// The index of a stored element is its position, or one coordinate for each axis.
static int64_t dense_position(Ints indices, size_t element, size_t width, Ints dims) {
    int64_t position = 0;
    for (size_t axis = 0; axis < width; axis++)
        position = position * dims.items[axis] + indices.items[element * width + axis];
    return position;
}

static const Tensor *dense_tensor(Builder *b, Site *s, const SparseTensor *sparse) {
    Type type = sparse_type_of(b->arena, sparse);
    Dim bytes = dim_times(shape_elements(type.shape), element_info(type.element)->bits / 8);
    size_t size = (size_t)element_info(type.element)->bits / 8;
    Ints indices = {0};
    Bytes values = {0};
    if (!size || !dim_is_constant(bytes) || bytes.value > MAX_DENSE_BYTES || !sparse->values ||
        sparse_fault(b->arena, document_of(s), sparse).message ||
        !tensor_raw(b->arena, document_of(s), sparse->values, &values) ||
        (values.length && !tensor_ints(b->arena, document_of(s), sparse->indices, MAX_DENSE_BYTES, &indices))) {
        refuse(b, "its sparse value does not make a dense one of numbers in at most %d bytes", MAX_DENSE_BYTES);
        return NULL;
    }
    int64_t sizes[MAX_RANK];
    Ints dims = static_dims(type.shape, sizes);
    char *dense = NEW_ARRAY(b->arena, char, (size_t)bytes.value + 1);
    for (size_t i = 0, count = values.length / size; i < count; i++)
        memcpy(dense + (size_t)dense_position(indices, i, indices.count / count, dims) * size, values.data + i * size,
               size);
    return new_tensor(document_of(s), type.element, dims, (Bytes){(size_t)bytes.value, dense});
}

static const Tensor *number_tensor(Site *s, Element element, Ints dims, const void *numbers) {
    size_t count = dims.count ? (size_t)dims.items[0] : 1;
    return new_tensor(document_of(s), element, dims, (Bytes){count * (size_t)element_info(element)->bits / 8, numbers});
}

// NULL after a refusal.
static const Tensor *tensor_for(Builder *b, Site *s, const Attribute *value) {
    switch (value->type) {
    case ATTRIBUTE_INT:
        return number_tensor(s, ELEMENT_INT64, (Ints){0}, &value->i);
    case ATTRIBUTE_INTS:
        return number_tensor(s, ELEMENT_INT64, INT_LIST((int64_t)value->ints.count), value->ints.items);
    case ATTRIBUTE_FLOAT:
        return number_tensor(s, ELEMENT_FLOAT, (Ints){0}, &value->f);
    case ATTRIBUTE_FLOATS:
        return number_tensor(s, ELEMENT_FLOAT, INT_LIST((int64_t)value->floats.count), value->floats.items);
    case ATTRIBUTE_STRING:
        return new_string_tensor(document_of(s), (Ints){0}, (Strings){&value->s, 1});
    case ATTRIBUTE_STRINGS:
        return new_string_tensor(document_of(s), INT_LIST((int64_t)value->strings.count), value->strings);
    case ATTRIBUTE_SPARSE_TENSOR:
        return dense_tensor(b, s, value->sparse);
    default:
        return value->tensor;
    }
}

static Value *constant_as_tensor(Builder *b, Site *s) {
    EACH (value, s->attributes) {
        if (!starts_with(value->name, s->version < 12 ? "sparse_value" : "value_"))
            continue;
        const Tensor *tensor = tensor_for(b, s, value);
        drop_attr(b, value->name);
        if (tensor)
            set_attr(b, TENSOR_ATTR("value", tensor));
    }
    return NULL;
}

// An initializer may have any type.
static Value *lower_constant(Builder *b, Site *s) {
    EACH (value, s->attributes) {
        const Tensor *tensor = formal_attribute(s->op->signature, value->name) ? tensor_for(b, s, value) : NULL;
        if (tensor)
            return const_tensor(b, tensor);
    }
    return refuse(b, "it has no value");
}

static Value *lower_constant_of_shape(Builder *b, Site *s) {
    const Tensor *value = attr_tensor(s, "value");
    Value *scalar =
        value ? const_tensor(b, reshaped_tensor(document_of(s), value, (Ints){0})) : const_scalar(b, ELEMENT_FLOAT, 0);
    return EMIT(b, "Expand", scalar, input_value(s, 0));
}

static Value *range_without_stash(Builder *b, Site *s) {
    Element element = input_element(s, 0), stash = (Element)attr_int(s, "stash_type");
    drop_attr(b, "stash_type");
    if (element != ELEMENT_FLOAT16 && element != ELEMENT_BFLOAT16)
        return NULL;
    if (stash != ELEMENT_FLOAT && stash != ELEMENT_DOUBLE)
        return refuse(b, "it counts in 16-bit floats, which came with opset 27");
    for (size_t i = 0; i < 3; i++)
        set_input(b, i, cast_to(b, input_value(s, i), stash));
    return cast_to(b, emit_step(b).items[0], element);
}

static Value *count_in_a_loop(Builder *b, Value *count) {
    Type number = tensor_type(ELEMENT_INT64, SCALAR_SHAPE);
    // The oldest Loop must carry a value.
    Values arguments = open_region(b, (const Type[]){number, tensor_type(ELEMENT_BOOL, SCALAR_SHAPE), number}, 3);
    Graph *body = close_region(b, VALUES(arguments.items[1], arguments.items[2], arguments.items[0]));
    Values outputs = emit(b, (NodeSpec){"Loop", VALUES(count, const_scalar(b, ELEMENT_BOOL, 1), count),
                                        ATTRS(GRAPH_ATTR("body", body)), .output_count = 2});
    return reshape_literally(b, outputs.items[1], unsqueeze(b, count, INT_LIST(0)));
}

// 0, 1, ... count-1 without Range.
static Value *first_numbers(Builder *b, Value *count) {
    int64_t known;
    if (index_known(b, count, &known) && known >= 0 && known <= MAX_STORED_RANGE) {
        int64_t *numbers = NEW_ARRAY(b->arena, int64_t, (size_t)known);
        for (int64_t i = 0; i < known; i++)
            numbers[i] = i;
        return const_ints(b, (Ints){numbers, (size_t)known});
    }
    if (!target_has(b, "NonZero"))
        return count_in_a_loop(b, count);
    Value *ones = EMIT(b, "Expand", const_scalar(b, ELEMENT_FLOAT, 1), unsqueeze(b, count, INT_LIST(0)));
    return squeeze(b, EMIT(b, "NonZero", ones), INT_LIST(0));
}

// Takes one off the span before dividing, since adding the step to it could overflow.
static Value *whole_steps(Builder *b, Value *span, Value *delta) {
    Value *zero = const_int(b, 0), *one = const_int(b, 1);
    int64_t step;
    if (index_known(b, delta, &step) && step == 1)
        return index_max(b, span, zero);
    Value *sign = index_pick(b, index_negative(b, delta), const_int(b, -1), one);
    Value *steps = index_add(b, EMIT(b, "Div", index_sub(b, span, sign), delta), one);
    return index_mul(b, steps, index_below(b, zero, index_mul(b, span, sign)));
}

static Value *real_steps(Builder *b, Value *span, Value *delta) {
    Value *quotient = EMIT(b, "Div", cast_to(b, span, ELEMENT_DOUBLE), cast_to(b, delta, ELEMENT_DOUBLE));
    Value *whole = cast_to(b, quotient, ELEMENT_INT64);
    Value *more = EMIT(b, "Less", cast_to(b, whole, ELEMENT_DOUBLE), quotient);
    return index_max(b, index_add(b, whole, cast_to(b, more, ELEMENT_INT64)), const_int(b, 0));
}

static Value *scalar_in(Builder *b, Site *s, size_t index, Element element) {
    return as_scalar(b, cast_to(b, input_value(s, index), element));
}

static Value *lower_range(Builder *b, Site *s) {
    Element element = input_element(s, 0);
    bool is_real = element_is_float(element);
    Element working = !is_real ? ELEMENT_INT64 : element == ELEMENT_DOUBLE ? ELEMENT_DOUBLE : ELEMENT_FLOAT;
    if (is_real && working != element && attr_int(s, "stash_type") != ELEMENT_FLOAT)
        return refuse(b, "it counts in another type than float, which came with opset 27");
    Value *start = scalar_in(b, s, 0, working), *limit = scalar_in(b, s, 1, working);
    Value *delta = scalar_in(b, s, 2, working), *count;
    Dim length = shape_dim(output_shape(s, 0), 0);
    if (dim_is_constant(length))
        count = const_int(b, length.value);
    else
        count = is_real ? real_steps(b, EMIT(b, "Sub", limit, start), delta)
                        : whole_steps(b, index_sub(b, limit, start), delta);
    Value *numbers = cast_to(b, first_numbers(b, count), working);
    return cast_to(b,
                   is_real ? EMIT(b, "Add", EMIT(b, "Mul", numbers, delta), start)
                           : index_add(b, index_mul(b, numbers, delta), start),
                   element);
}

static Value *lower_eye_like(Builder *b, Site *s) {
    Value *diagonals = index_diagonals(b, input_value(s, 0));
    return cast_to(b, EMIT(b, "Equal", diagonals, const_int(b, attr_int(s, "k"))), output_element(s, 0));
}

// A draw from [0, 1) is below p with probability p.
static Value *lower_bernoulli(Builder *b, Site *s) {
    Value *p = input_value(s, 0);
    p = input_element(s, 0) == ELEMENT_DOUBLE ? p : cast_to(b, p, ELEMENT_FLOAT);
    Attribute seed = FLOAT_ATTR("seed", attr_float(s, "seed"));
    Value *draws = EMIT_WITH(b, "RandomUniformLike", ((Attributes){&seed, has_attr(s, "seed")}), p);
    return cast_to(b, EMIT(b, "Less", draws, p), output_element(s, 0));
}

static Value *draw_without_bfloat16(Builder *b, Site *s) {
    if (output_element(s, 0) != ELEMENT_BFLOAT16)
        return NULL;
    set_attr(b, INT_ATTR("dtype", ELEMENT_FLOAT));
    if (has_input(s, 0) && input_element(s, 0) == ELEMENT_BFLOAT16)
        set_input(b, 0, cast_to(b, input_value(s, 0), ELEMENT_FLOAT));
    return cast_to(b, emit_step(b).items[0], ELEMENT_BFLOAT16);
}

static const OpDef rows[] = {
    {"Bernoulli", .lower = lower_bernoulli},
    {"Constant", .lower = lower_constant},
    {"Constant", .since = 11, .down = constant_as_tensor},
    {"Constant", .since = 12, .down = constant_as_tensor},
    {"ConstantOfShape", .lower = lower_constant_of_shape},
    {"EyeLike", .lower = lower_eye_like},
    {"RandomNormal", .since = 22, .down = draw_without_bfloat16},
    {"RandomNormalLike", .since = 22, .down = draw_without_bfloat16},
    {"RandomUniform", .since = 22, .down = draw_without_bfloat16},
    {"RandomUniformLike", .since = 22, .down = draw_without_bfloat16},
    {"Range", .lower = lower_range},
    {"Range", .since = 27, .down = range_without_stash},
};

const Family generate_opsets = FAMILY(ONNX_DOMAIN, rows);
