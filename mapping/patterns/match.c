#include "mapping/patterns/match.h"

#include "onnx/evaluate/stored.h"

// Nodes between a value and the constant that fills it.
enum { LONGEST_CHAIN = 8 };

bool is_sole_result_of(const Builder *b, const Value *value, const char *op_type, Site *maker) {
    return is_result_of(b, value, op_type, maker) && value->uses == 1 && given_count(maker->node->outputs) == 1;
}

static bool only_repeats_elements(const Value *value) {
    return value->producer && (has_trait(value->producer->op, VIEW | STRIDED_VIEW) || is_made_by(value, "Tile") ||
                               is_made_by(value, "Split") || is_made_by(value, "Gather"));
}

bool is_uniform(const Builder *b, const Value *value, double *number) {
    Document *document = b->site->analysis->model->document;
    for (int steps = 0; value && only_repeats_elements(value) && steps < LONGEST_CHAIN; steps++)
        value = value_at(value->producer->inputs, 0);
    Site fill;
    *number = 0;
    if (is_result_of(b, value, "ConstantOfShape", &fill))
        return !has_attr(&fill, "value") || is_uniform_tensor(b, attr_tensor(&fill, "value"), number);
    const Tensor *tensor = constant_tensor(b->site->analysis, value);
    if (!tensor && is_made_by(value, "Constant"))
        tensor = tensor_of_contents(document, value_fact(b, value));
    return tensor && is_uniform_tensor(b, tensor, number);
}

bool is_filled_with(const Builder *b, const Value *value, double number) {
    double found;
    return is_uniform(b, value, &found) && found == number;
}

bool is_scalar_constant(const Builder *b, const Value *value, double *number) {
    return dim_is(shape_elements(value_shape(b, value)), 1) && is_uniform(b, value, number);
}

bool broadcasts_into(Shape part, Shape whole) {
    if (!part.ranked || part.rank > whole.rank)
        return false;
    for (int back = 1; back <= part.rank; back++)
        if (!dim_is(shape_dim(part, -back), 1) && !dim_same(shape_dim(part, -back), shape_dim(whole, -back)))
            return false;
    return true;
}

Values inputs_with(Builder *b, const Site *s, size_t index, Value *value) {
    size_t count = index < input_count(s) ? input_count(s) : index + 1;
    Value **inputs = NEW_ARRAY(b->arena, Value *, count);
    for (size_t i = 0; i < count; i++)
        inputs[i] = i == index ? value : value_at(s->node->inputs, i);
    return (Values){inputs, count};
}

Site without_attribute(Builder *b, Site s, const char *name) {
    // With room for one more.
    Attribute *kept = NEW_ARRAY(b->arena, Attribute, s.attributes.count + 1);
    size_t count = 0;
    EACH (attribute, s.attributes)
        if (!same_text(attribute->name, name))
            kept[count++] = *attribute;
    s.attributes = (Attributes){kept, count};
    return s;
}

Site with_attribute(Builder *b, Site s, Attribute attribute) {
    s = without_attribute(b, s, attribute.name);
    ((Attribute *)s.attributes.items)[s.attributes.count++] = attribute;
    return s;
}
