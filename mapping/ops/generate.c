// Operators that make a tensor from attributes, a shape or chance.
#include "mapping/ops/extremes.h"
#include "onnx/check/infer.h"
#include "onnx/evaluate/fold.h"

#include <inttypes.h>

static const Contents *int_contents(Arena *arena, Ints ints) {
    Contents contents = {ints.count, .ints = ints.items};
    return ints.count && ints.count <= MAX_READ_ELEMENTS ? COPY_ARRAY(arena, Contents, &contents, 1) : NULL;
}

static const Contents *float_contents(Arena *arena, Floats floats) {
    if (!floats.count || floats.count > MAX_READ_ELEMENTS)
        return NULL;
    double *reals = NEW_ARRAY(arena, double, floats.count);
    for (size_t i = 0; i < floats.count; i++)
        reals[i] = floats.items[i];
    Contents contents = {floats.count, .reals = reals};
    return COPY_ARRAY(arena, Contents, &contents, 1);
}

static Type list_type(Arena *arena, Element element, size_t count) {
    return tensor_type(element, SHAPE(arena, dim_of((int64_t)count)));
}

static Fact constant_fact(Arena *arena, const Attribute *value) {
    switch (value->type) {
    case ATTRIBUTE_TENSOR:
        return (Fact){tensor_type_of(arena, value->tensor), .tensor = value->tensor};
    case ATTRIBUTE_SPARSE_TENSOR:
        return (Fact){.type = sparse_type_of(arena, value->sparse)};
    case ATTRIBUTE_INT:
        return (Fact){tensor_type(ELEMENT_INT64, SCALAR_SHAPE), int_contents(arena, (Ints){&value->i, 1})};
    case ATTRIBUTE_INTS:
        return (Fact){list_type(arena, ELEMENT_INT64, value->ints.count), int_contents(arena, value->ints)};
    case ATTRIBUTE_FLOAT:
        return (Fact){tensor_type(ELEMENT_FLOAT, SCALAR_SHAPE), float_contents(arena, (Floats){&value->f, 1})};
    case ATTRIBUTE_FLOATS:
        return (Fact){list_type(arena, ELEMENT_FLOAT, value->floats.count), float_contents(arena, value->floats)};
    case ATTRIBUTE_STRING:
        return (Fact){.type = tensor_type(ELEMENT_STRING, SCALAR_SHAPE)};
    case ATTRIBUTE_STRINGS:
        return (Fact){.type = list_type(arena, ELEMENT_STRING, value->strings.count)};
    default:
        return (Fact){0};
    }
}

static void infer_constant(Site *s) {
    Names stated = {0};
    EACH (attribute, s->attributes)
        if (formal_attribute(s->op->signature, attribute->name))
            PUSH(s->arena, stated, attribute->name);
    if (!stated.count)
        fail(s, RULE_ATTRIBUTE_MISSING, "give it a tensor as the attribute 'value'", "Constant has no value");
    else if (stated.count > 1)
        fail(s, RULE_ATTRIBUTE_VALUE, "keep one of them", "Constant takes exactly one value, but has %s",
             joined(s->arena, stated, " and "));
    else if (attr(s, stated.items[0]))
        set_output_fact(s, 0, constant_fact(s->arena, attr(s, stated.items[0])));
}

static void infer_constant_of_shape(Site *s) {
    const Tensor *value = attr_tensor(s, "value");
    if (value && (tensor_count(value) != 1 || value->dims.count != 1))
        fail(s, RULE_ATTRIBUTE_VALUE, "give 'value' the shape [1], or use Expand to repeat several elements",
             "ConstantOfShape needs a list of one element as its value, but it has the shape %s",
             ints_text(s->arena, value->dims));
    set_output_element(s, 0, value ? value->element : ELEMENT_FLOAT);
    input_of_ranks(s, 0, 1, 1);
    Dims sizes;
    if (!input_dims(s, 0, &sizes))
        return;
    EACH (size, sizes)
        if (!demand(s, *size, AT_LEAST, dim_of(0)))
            fail_input(s, 0, RULE_SHAPE_OPERAND, "give every size as 0 or more; -1 has a meaning only in Reshape",
                       "ConstantOfShape has the negative size %s in %s", dim_text(s->arena, *size), input_label(s, 0));
    set_output_shape(s, 0, shape_of(s->arena, sizes.items, sizes.count));
}

static Number fill_value(const Site *s) {
    const Tensor *value = attr_tensor(s, "value");
    Document *document = s->analysis->model->document;
    Ints ints;
    Reals reals;
    if (!value)
        return real_number(0);
    if (tensor_ints(s->arena, document, value, 1, &ints))
        return whole_number(dim_of(ints.items[0]));
    return element_is_float(value->element) && tensor_reals(s->arena, document, value, 1, &reals)
               ? real_number(reals.items[0])
               : UNKNOWN_NUMBER;
}

static bool fold_constant_of_shape(Fold *f, Site *s) {
    Number value = fill_value(s);
    for (size_t i = 0; i < f->count; i++)
        put(f, i, value);
    return true;
}

static Dim range_steps(Element element, Number start, Number limit, Number delta) {
    Number span = number_sub(limit, start);
    if (!element_is_float(element))
        return dim_ceil_div(span.top, delta.top);
    // Runtimes round the span, the quotient, both or neither. The count is sure only where these agree.
    Element working = element == ELEMENT_DOUBLE ? ELEMENT_DOUBLE : ELEMENT_FLOAT;
    Number rounded = number_div(number_as(span, working), delta);
    Dim steps = number_dim(number_ceil(rounded));
    bool agree = dim_same(steps, number_dim(number_ceil(number_div(span, delta)))) &&
                 dim_same(steps, number_dim(number_ceil(number_as(rounded, working))));
    return agree ? steps : UNKNOWN_DIM;
}

static void infer_range(Site *s) {
    for (size_t i = 0; i < 3; i++)
        expect_scalar(s, i);
    attr_element(s, "stash_type", ELEMENT_FLOAT);
    Number delta = input_number(s, 2, 0);
    if (!demand(s, number_dim(delta), NOT_EQUAL, dim_of(0)))
        fail_input(s, 2, RULE_SHAPE_OPERAND, "give it a step above or below 0", "Range has a step of 0 in %s",
                   input_label(s, 2));
    Dim steps = range_steps(output_element(s, 0), input_number(s, 0, 0), input_number(s, 1, 0), delta);
    set_output_shape(s, 0, SHAPE(s->arena, dim_max(steps, dim_of(0))));
    Dim first = input_dim(s, 0), step = input_dim(s, 2), last = dim_add(first, dim_mul(dim_plus(steps, -1), step));
    if (dim_proves(step, AT_LEAST, dim_of(0)))
        set_output_extremes(s, (Extremes){first, last});
    else if (dim_proves(step, AT_MOST, dim_of(0)))
        set_output_extremes(s, (Extremes){last, first});
}

// Some runtimes add step by step and others multiply, so floats are known only while both give the same.
static bool fold_range(Fold *f, Site *s) {
    Number delta = input_number(s, 2, 0), next = input_number(s, 0, 0);
    for (size_t i = 0; i < f->count; i++) {
        put(f, i, next);
        next = number_add(next, delta);
        if (number_compare(next, EQUAL, number_as(next, f->element)) != YES)
            next = UNKNOWN_NUMBER;
    }
    return true;
}

static void infer_eye_like(Site *s) {
    set_output_shape(s, 0, input_of_rank(s, 0, 2));
}

static bool fold_eye_like(Fold *f, Site *s) {
    int64_t diagonal = attr_int(s, "k"), columns = f->shape.dims[1].value;
    for (int64_t i = 0; i < (int64_t)f->count; i++)
        put(f, (size_t)i, whole_number(dim_of(i % columns - i / columns == diagonal)));
    return true;
}

static void infer_random(Site *s) {
    Ints sizes = attr_ints(s, "shape");
    EACH (size, sizes)
        if (*size < 0)
            fail(s, RULE_ATTRIBUTE_VALUE,
                 text(s->arena, "give every size as 0 or more, or use %sLike for sizes that vary", s->node->op_type),
                 "%s has the negative size %" PRId64 " in shape=%s", s->node->op_type, *size,
                 ints_text(s->arena, sizes));
    set_output_shape(s, 0, shape_of_ints(s->arena, sizes));
}

static void infer_multinomial(Site *s) {
    Shape x = input_of_rank(s, 0, 2);
    set_output_shape(s, 0, SHAPE(s->arena, x.dims[0], dim_of(positive_attr(s, "sample_size"))));
}

#define TYPED .element_from = "dtype"
#define DRAWN                                                                                                          \
    .note = "PyTorch draws other numbers from the same distribution, and takes its seed from torch.manual_seed."

static const OpDef rows[] = {
    {"Bernoulli", ELEMENTWISE | SAME_SHAPE, TYPED, .torch = "torch.bernoulli", DRAWN},
    {"Constant", PURE, .infer = infer_constant, .torch = "torch.tensor"},
    {"ConstantOfShape", PURE, .infer = infer_constant_of_shape, .fold = fold_constant_of_shape, .torch = "torch.full"},
    {"EyeLike", PURE | SAME_SHAPE | READS_ONLY_SHAPE, TYPED, .infer = infer_eye_like, .fold = fold_eye_like,
     .torch = "torch.eye"},
    {"Multinomial", SAME_RANK, TYPED, .can = NEED_CONTIGUOUS, .infer = infer_multinomial, .torch = "torch.multinomial",
     .note = "PyTorch takes probabilities, where this takes their logarithms."},
    {"RandomNormal", NO_TRAITS, TYPED, .infer = infer_random, .torch = "torch.randn", DRAWN},
    {"RandomNormalLike", SAME_SHAPE | READS_ONLY_SHAPE, TYPED, .torch = "torch.randn_like", DRAWN},
    {"RandomUniform", NO_TRAITS, TYPED, .infer = infer_random, .torch = "torch.rand", DRAWN},
    {"RandomUniformLike", SAME_SHAPE | READS_ONLY_SHAPE, TYPED, .torch = "torch.rand_like", DRAWN},
    {"Range", PURE, .infer = infer_range, .fold = fold_range, .torch = "torch.arange"},
};

const Family generate_ops = FAMILY(ONNX_DOMAIN, rows);
