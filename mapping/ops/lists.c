#include "mapping/ops/lists.h"

size_t list_length(const Site *s, const char *name) {
    const Tensor *tensor = attr_tensor(s, name);
    if (tensor)
        return tensor_count(tensor) > 0 ? (size_t)tensor_count(tensor) : 0;
    return attr_ints(s, name).count + attr_floats(s, name).count + attr_strings(s, name).count;
}

static const char *choose_list(Site *s, const char *names, bool empty_counts) {
    Names all = words_of(s->arena, names), filled = {0}, stated = {0};
    EACH (name, all) {
        if (list_length(s, *name))
            PUSH(s->arena, filled, *name);
        if (has_attr(s, *name))
            PUSH(s->arena, stated, *name);
    }
    Names given = filled.count && !empty_counts ? filled : stated;
    if (given.count == 1)
        return given.items[0];
    fail(s, given.count ? RULE_ATTRIBUTE_VALUE : RULE_ATTRIBUTE_MISSING, "set exactly one of them",
         "%s needs one of %s, but has %s", s->node->op_type, joined(s->arena, all, " or "),
         given.count ? joined(s->arena, given, " and ") : "none");
    return all.items[0];
}

const char *one_list_of(Site *s, const char *names) {
    return choose_list(s, names, false);
}

const char *only_list_of(Site *s, const char *names) {
    return choose_list(s, names, true);
}

void expect_flat(Site *s, const char *name) {
    const Tensor *tensor = attr_tensor(s, name);
    if (tensor && tensor->dims.count != 1)
        fail(s, RULE_ATTRIBUTE_VALUE, "store it with one axis", "%s needs a list in '%s', but has the shape %s",
             s->node->op_type, name, ints_text(s->arena, tensor->dims));
}

Element list_element(const Site *s, const char *name) {
    const Attribute *list = attr(s, name);
    switch (list ? list->type : ATTRIBUTE_UNDEFINED) {
    case ATTRIBUTE_INTS:
        return ELEMENT_INT64;
    case ATTRIBUTE_FLOATS:
        return ELEMENT_FLOAT;
    case ATTRIBUTE_STRINGS:
        return ELEMENT_STRING;
    case ATTRIBUTE_TENSOR:
        return list->tensor->element;
    default:
        return ELEMENT_UNKNOWN;
    }
}

void expect_length(Site *s, const char *name, size_t length, const char *because) {
    if (list_length(s, name) != length)
        fail(s, RULE_ATTRIBUTE_VALUE, "these lists run side by side; export the model again",
             "%s needs %s in '%s' to match %s, but has %zu", s->node->op_type, counted(s->arena, length, "value"), name,
             because, list_length(s, name));
}

void expect_length_if_given(Site *s, const char *name, size_t length, const char *because) {
    if (list_length(s, name))
        expect_length(s, name, length, because);
}

Shape input_samples(Site *s) {
    Shape x = input_of_ranks(s, 0, 1, 2);
    return SHAPE(s->arena, x.rank == 1 ? dim_of(1) : shape_dim(x, 0), shape_dim(x, -1));
}

void expect_post_transform(Site *s) {
    attr_choice(s, "post_transform", "NONE SOFTMAX LOGISTIC SOFTMAX_ZERO PROBIT");
}

void set_classifier_outputs(Site *s, Dim samples, const char *labels, size_t scores) {
    expect_post_transform(s);
    set_output_type(s, 0, tensor_type(list_element(s, labels), SHAPE(s->arena, samples)));
    set_output_shape(s, 1, SHAPE(s->arena, samples, dim_of((int64_t)scores)));
}
