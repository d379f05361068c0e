#include "mapping/opsets/microsoft_heads.h"

#include <math.h>

Value *real_input(Builder *b, size_t index) {
    return has_input(b->site, index) ? as_real(b, input_value(b->site, index)) : NULL;
}

void give_result(Builder *b, size_t index, Value *value) {
    if (!needs_output(b, index))
        return;
    Element element = output_element(b->site, index);
    give(b, index, element ? cast_to(b, value, element) : value);
}

const char *unknown_attribute(Arena *arena, const Site *s, const char *attributes) {
    Names known = words_of(arena, attributes);
    EACH (attribute, s->attributes) {
        bool is_known = starts_with(attribute->name, "__");
        EACH (name, known)
            is_known |= same_text(*name, attribute->name);
        if (!is_known)
            return attribute->name;
    }
    return NULL;
}

void refuse_later_forms(Builder *b, size_t inputs, const char *attributes) {
    const Site *s = b->site;
    const char *unknown = unknown_attribute(b->arena, s, attributes);
    if (unknown)
        refuse(b, "onnxvet does not know what its attribute '%s' does", unknown);
    for (size_t i = inputs; i < input_count(s); i++)
        if (has_input(s, i))
            refuse(b, "onnxvet does not know what its input '%s' does", input_value(s, i)->name);
}

Value *tokens_of_heads(Builder *b, Value *heads) {
    Value *width = EMIT(b, "Mul", sizes_of(b, heads, 1, 2), sizes_of(b, heads, 3, 4));
    return reshape(b, transpose(b, heads, INT_LIST(0, 2, 1, 3)), VALUES(INTS(b, 0, 0), width));
}

// The heads of a group become rows of one matrix, so that what they share need not be repeated.
static Value *grouped_product(Builder *b, Value *x, Value *shared, int64_t group) {
    if (group == 1)
        return EMIT(b, "MatMul", x, shared);
    int64_t count = attr_int(b->site, "num_heads");
    Value *length = sizes_of(b, x, 2, 3);
    Value *rows = reshape(b, x, VALUES(INTS(b, 0, count / group), EMIT(b, "Mul", length, INTS(b, group)), INTS(b, 0)));
    return reshape(b, EMIT(b, "MatMul", rows, shared), VALUES(INTS(b, 0, count), length, INTS(b, 0)));
}

static Value *scaled_query(Builder *b, Value *query) {
    float stated = attr_float(b->site, "scale");
    Dim size = shape_dim(value_shape(b, query), 3);
    if (stated != 0)
        return times(b, query, stated);
    if (dim_is_constant(size) && size.value > 0)
        return times(b, query, 1 / sqrt((double)size.value));
    return EMIT(b, "Div", query, EMIT(b, "Sqrt", alike(b, sizes_of(b, query, 3, 4), query)));
}

Value *scores_of(Builder *b, Value *query, Value *key, int64_t group) {
    query = scaled_query(b, query);
    return grouped_product(b, query, transpose(b, key, INT_LIST(0, 1, 3, 2)), group);
}

Value *weighted_values(Builder *b, Value *weights, Value *value, int64_t group) {
    return cast_to(b, tokens_of_heads(b, grouped_product(b, weights, value, group)), output_element(b->site, 0));
}
