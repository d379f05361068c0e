// One step between neighbouring versions of an operator: its draft, and what the two signatures carry over.
#include "onnx/rewrite/building.h"

#include <math.h>

void start_draft(Builder *b, const OpVersion *next) {
    b->next = next;
    for (size_t i = 0; i < input_count(b->site); i++)
        PUSH(b->arena, b->inputs, input_value(b->site, i));
    EACH (attribute, b->site->node->attributes)
        PUSH(b->arena, b->attributes, *attribute);
}

void set_input(Builder *b, size_t index, Value *value) {
    while (b->inputs.count <= index)
        PUSH(b->arena, b->inputs, NULL);
    b->edited |= b->inputs.items[index] != value;
    b->inputs.items[index] = value;
}

static Attributes draft_attributes(const Builder *b) {
    return (Attributes){b->attributes.items, b->attributes.count};
}

void drop_attr(Builder *b, const char *name) {
    Attribute *found = (Attribute *)find_attribute(draft_attributes(b), name);
    if (!found)
        return;
    memmove(found, found + 1, (size_t)(b->attributes.items + --b->attributes.count - found) * sizeof *found);
    b->edited = true;
}

static bool same_value(Arena *arena, const Attribute *a, const Attribute *b) {
    if (a->type != b->type || a->reference || b->reference)
        return false;
    if (a->type == ATTRIBUTE_INT || a->type == ATTRIBUTE_FLOAT)
        return a->type == ATTRIBUTE_INT ? a->i == b->i : a->f == b->f;
    return same_text(attribute_text(arena, a), attribute_text(arena, b));
}

bool is_default(const Site *s, const Attribute *attribute) {
    const FormalAttribute *formal = formal_attribute(s->op->signature, attribute->name);
    return formal && formal->has_default && same_value(s->arena, &formal->usual, attribute);
}

// Whether an attribute that the node leaves to its default must be stated for the next version.
static bool default_changes(const Site *s, const FormalAttribute *formal, const Signature *next) {
    const FormalAttribute *then = formal->has_default ? formal_attribute(next, formal->usual.name) : NULL;
    return then && !(then->has_default && same_value(s->arena, &formal->usual, &then->usual));
}

// The attribute that an input of this version becomes in the next, or NULL.
static const FormalAttribute *attribute_for_input(const Site *s, size_t index, const Signature *next) {
    const Formal *formal = formal_at(s->op->signature->inputs, index);
    return formal && formal_position(next->inputs, formal->name) < 0 ? formal_attribute(next, formal->name) : NULL;
}

bool carries_unchanged(const Site *s, const OpVersion *version) {
    const Signature *next = version->signature;
    EACH (attribute, s->attributes)
        if (!formal_attribute(next, attribute->name) && !starts_with(attribute->name, "__"))
            return false;
    EACH (formal, s->op->signature->attributes)
        if (default_changes(s, formal, next) && !has_attr(s, formal->usual.name))
            return false;
    for (size_t i = 0; i < input_count(s) && next->attributes.count; i++)
        if (attribute_for_input(s, i, next))
            return false;
    return input_count(s) <= most_operands(next->inputs) && output_count(s) <= most_operands(next->outputs);
}

// An input shares the first input's element type, or has the first type of its own that can hold the attribute.
static Value *constant_for(Builder *b, const Attribute *attribute, const Formal *formal) {
    const Formal *first = b->next->signature->inputs.items;
    bool tied = formal->variable != FIXED_TYPE && formal->variable == first->variable;
    Element real = tied ? input_element(b->site, 0) : ELEMENT_FLOAT;
    if (attribute->type == ATTRIBUTE_INTS || attribute->type == ATTRIBUTE_INT)
        return attribute->type == ATTRIBUTE_INT ? const_int(b, attribute->i) : const_ints(b, attribute->ints);
    if (attribute->type == ATTRIBUTE_FLOAT)
        return const_scalar(b, real, attribute->f);
    double *values = NEW_ARRAY(b->arena, double, attribute->floats.count);
    for (size_t i = 0; i < attribute->floats.count; i++)
        values[i] = attribute->floats.items[i];
    return const_reals(b, real, INT_LIST((int64_t)attribute->floats.count), values);
}

static void carry_attribute(Builder *b, Attribute attribute) {
    const Signature *next = b->next->signature;
    if (formal_attribute(next, attribute.name) || starts_with(attribute.name, "__"))
        return;
    int position = formal_position(next->inputs, attribute.name);
    drop_attr(b, attribute.name);
    if (attribute.reference)
        refuse(b, "its attribute '%s' comes from the function's caller", attribute.name);
    else if (position >= 0)
        set_input(b, (size_t)position, constant_for(b, &attribute, &next->inputs.items[position]));
    else if (!is_default(b->site, &attribute))
        refuse(b, "%s=%s %s opset %d", attribute.name, attribute_text(b->arena, &attribute),
               b->next < b->site->op ? "came with" : "is gone in",
               (b->next < b->site->op ? b->site->op : b->next)->signature->since);
}

static bool read_floats(Builder *b, size_t index, Attribute *attribute) {
    Reals reals;
    if (!input_reals(b->site, index, &reals) || (attribute->type == ATTRIBUTE_FLOAT && reals.count != 1))
        return false;
    float *floats = NEW_ARRAY(b->arena, float, reals.count);
    for (size_t i = 0; i < reals.count; i++) {
        floats[i] = (float)reals.items[i];
        if (floats[i] != reals.items[i] && !isnan(reals.items[i]))
            refuse(b, "%s holds %.17g, which a float attribute cannot", input_label(b->site, index), reals.items[i]);
    }
    if (attribute->type == ATTRIBUTE_FLOAT)
        attribute->f = floats[0];
    else
        attribute->floats = (Floats){floats, reals.count};
    return true;
}

static void carry_input(Builder *b, size_t index) {
    Site *s = b->site;
    const FormalAttribute *formal = attribute_for_input(s, index, b->next->signature);
    // What the adapter has changed, it has seen to.
    if (!formal || !b->inputs.items[index] || b->inputs.items[index] != input_value(s, index))
        return;
    Attribute attribute = {formal->usual.name, .type = formal->usual.type};
    bool known = attribute.type == ATTRIBUTE_INT    ? input_int(s, index, &attribute.i)
                 : attribute.type == ATTRIBUTE_INTS ? setting_ints(s, attribute.name, &attribute.ints) == KNOWN
                                                    : read_floats(b, index, &attribute);
    if (!known)
        refuse(b, "%s is not known until the model runs, and is an attribute before opset %d", input_label(s, index),
               s->version);
    set_input(b, index, NULL);
    set_attr(b, attribute);
}

Values emit_step(Builder *b) {
    Site *s = b->site;
    EACH (formal, s->op->signature->attributes)
        if (default_changes(s, formal, b->next->signature) && !has_attr(s, formal->usual.name) &&
            !find_attribute(draft_attributes(b), formal->usual.name))
            set_attr(b, formal->usual);
    for (size_t i = 0; i < b->inputs.count; i++)
        carry_input(b, i);
    Attributes stated = {COPY_ARRAY(b->arena, Attribute, b->attributes.items, b->attributes.count),
                         b->attributes.count};
    EACH (attribute, stated)
        carry_attribute(b, *attribute);
    b->stepped = true;
    NodeSpec spec = {.inputs = {b->inputs.items, b->inputs.count},
                     .attributes = draft_attributes(b),
                     .output_count = output_count(s)};
    // An output that the adapter has given already is left out of the new node.
    Value **wanted = COPY_ARRAY(b->arena, Value *, s->node->outputs.items, output_count(s));
    for (size_t i = 0; i < output_count(s); i++)
        wanted[i] = b->results[i] ? NULL : wanted[i];
    Values outputs =
        emit_version(b, b->next, spec, &(Node){.domain = s->node->domain, .outputs = {wanted, output_count(s)}});
    for (size_t i = 0; i < outputs.count; i++)
        b->results[i] = b->results[i] ? b->results[i] : outputs.items[i];
    return outputs;
}
