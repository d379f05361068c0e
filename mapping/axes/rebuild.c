#include "mapping/axes/rebuild.h"

static const SizeSource *source_of(SizeSources sources, Dim size) {
    EACH (source, sources)
        if (dim_same(source->size, size))
            return source;
    return NULL;
}

// A size as that of one axis, or that times a number or a second axis.
typedef struct {
    const SizeSource *first, *second;
    Dim rest;
} Product;

static Product product_for(const Builder *b, Dim size) {
    SizeSources sources = size_sources(b);
    if (source_of(sources, size))
        return (Product){source_of(sources, size), NULL, dim_of(1)};
    EACH (source, sources) {
        Dim rest = dim_div(size, source->size);
        if (dim_divides(source->size, size) && (dim_is_constant(rest) || source_of(sources, rest)))
            return (Product){source, source_of(sources, rest), rest};
    }
    return (Product){0};
}

bool can_emit_size(const Builder *b, Dim size) {
    return dim_is_constant(size) || product_for(b, size).first;
}

static Value *read_size(Builder *b, const SizeSource *source) {
    return sizes_of(b, source->value, source->axis, source->axis + 1);
}

static Value *emit_size(Builder *b, Dim size) {
    Product product = product_for(b, size);
    if (!product.first)
        return refuse(b, "it needs the size %s, which no earlier value has", dim_text(b->arena, size));
    Value *first = read_size(b, product.first);
    if (dim_is(product.rest, 1))
        return first;
    return EMIT(b, "Mul", first, product.second ? read_size(b, product.second) : INTS(b, product.rest.value));
}

Value *emit_sizes(Builder *b, Dims sizes) {
    Value *parts[MAX_RANK];
    int64_t numbers[MAX_RANK];
    size_t count = 0;
    for (size_t i = 0; i < sizes.count;) {
        size_t run = 0;
        for (; i < sizes.count && dim_is_constant(sizes.items[i]); i++)
            numbers[run++] = sizes.items[i].value;
        parts[count++] = run ? const_ints(b, (Ints){numbers, run}) : emit_size(b, sizes.items[i++]);
    }
    return concat(b, 0, (Values){parts, count});
}

static bool has_equal_slices(const Builder *b, const Tensor *tensor, Shape shape, int axis) {
    enum { BYTE = 8 };
    Bytes raw;
    int bits = element_info(tensor->element)->bits;
    if (!shape_is_static(shape) || bits % BYTE || (uint64_t)tensor_count(tensor) > MAX_FOLDED_ELEMENTS ||
        !tensor_raw(b->arena, b->site->analysis->model->document, tensor, &raw))
        return false;
    size_t slice = (size_t)shape_elements(shape_slice(shape, axis + 1, shape.rank)).value * (size_t)(bits / BYTE);
    size_t block = slice * (size_t)shape.dims[axis].value;
    for (size_t at = 0; block && at + block <= raw.length; at += block)
        if (memcmp(raw.data + at, raw.data + at + slice, block - slice) != 0)
            return false;
    return true;
}

// `back` counts the axis from the end, as broadcasting does. `budget` is how many more nodes may be looked at.
static bool is_uniform_along(const Builder *b, const Value *value, int back, int *budget) {
    const Fact *fact = value_fact(b, value);
    Shape shape = fact->type.shape;
    const Node *node = value->producer;
    if (!shape.ranked || --*budget < 0)
        return false;
    if (back > shape.rank || dim_is(shape_dim(shape, -back), 1) || is_made_by(value, "ConstantOfShape"))
        return true;
    if (fact->tensor)
        return has_equal_slices(b, fact->tensor, shape, shape.rank - back);
    if (is_made_by(value, "Expand") || is_made_by(value, "Slice") ||
        (is_made_by(value, "Tile") && node->op->signature->since > 1))
        return is_uniform_along(b, node->inputs.items[0], back, budget);
    bool uniform = node && has_trait(node->op, ELEMENTWISE) && has_trait(node->op, PURE) &&
                   !has_trait(node->op, BROADCASTS_BY_ATTRIBUTE);
    for (size_t i = 0; uniform && i < node->inputs.count; i++)
        uniform = !node->inputs.items[i] || is_uniform_along(b, node->inputs.items[i], back, budget);
    return uniform;
}

bool is_baked_size(const Builder *b, Dim number, Dim size) {
    return is_followed(b, size) && dim_is_constant(number) && dim_same(old_size(b, size), number);
}

Value *narrowed(Builder *b, Value *value, int axis, Dim size) {
    Shape shape = value_shape(b, value);
    Dim own = shape_dim(shape, axis);
    int budget = MAX_UNIFORM_NODES;
    if (!is_baked_size(b, own, size) || own.value < 2 || !is_uniform_along(b, value, shape.rank - axis, &budget))
        return value;
    return slice(b, value, axis, 0, 1);
}

Value *widened(Builder *b, Value *value, int axis, Dim size) {
    Shape shape = value_shape(b, value);
    if (!is_baked_size(b, shape_dim(shape, axis), size))
        return value;
    Value *narrow = narrowed(b, value, axis, size);
    if (!dim_is(shape_dim(value_shape(b, narrow), axis), 1))
        return value;
    Dim sizes[MAX_RANK] = {size};
    for (int i = 1; i < shape.rank - axis; i++)
        sizes[i] = dim_of(1);
    return EMIT(b, "Expand", narrow, emit_sizes(b, (Dims){sizes, (size_t)(shape.rank - axis)}));
}

Value **inputs_to_edit(Builder *b) {
    return COPY_ARRAY(b->arena, Value *, b->site->node->inputs.items, input_count(b->site));
}

Value *with_inputs(Builder *b, Value *const *inputs) {
    size_t count = input_count(b->site);
    if (memcmp((const void *)inputs, (const void *)b->site->node->inputs.items, count * sizeof *inputs) == 0)
        return NULL;
    Values results = emit_like(b, b->site, (Values){inputs, count});
    for (size_t i = 0; i < results.count; i++)
        give(b, i, results.items[i]);
    return results.items[0];
}

Value *with_narrow_inputs(Builder *b, int kept) {
    const Site *s = b->site;
    Dim from_end[MAX_RANK] = {0};
    for (size_t i = 0; i < input_count(s); i++) {
        Shape shape = input_shape(s, i);
        for (int axis = 0; axis < shape.rank - kept; axis++)
            if (is_followed(b, shape.dims[axis]))
                from_end[shape.rank - 1 - axis] = shape.dims[axis];
    }
    Value **inputs = inputs_to_edit(b);
    for (size_t i = 0; i < input_count(s); i++)
        for (int axis = 0, rank = input_shape(s, i).rank; axis < rank; axis++)
            inputs[i] = narrowed(b, inputs[i], axis, from_end[rank - 1 - axis]);
    return with_inputs(b, inputs);
}
