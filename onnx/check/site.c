#include "onnx/check/site.h"
#include "onnx/check/facts.h"

#include "onnx/check/checker.h"

Site site_of(Analysis *analysis, const Node *node) {
    Site site = {.arena = analysis->arena,
                 .analysis = analysis,
                 .node = node,
                 .op = node->op,
                 .version = node->op ? node->op->signature->since : 0,
                 .attributes = node->attributes};
    EACH (attribute, node->attributes)
        site.has_open_attribute |= attribute->reference != NULL;
    return site;
}

const Fact *input_fact(const Site *s, size_t index) {
    return fact_of(s->analysis, value_at(s->node->inputs, index));
}

const Fact *output_fact(const Site *s, size_t index) {
    return fact_of(s->analysis, value_at(s->node->outputs, index));
}

bool has_input(const Site *s, size_t index) {
    return value_at(s->node->inputs, index) && !input_fact(s, index)->absent;
}

bool has_output(const Site *s, size_t index) {
    return value_at(s->node->outputs, index) != NULL;
}

Shape input_shape(const Site *s, size_t index) {
    return input_fact(s, index)->type.shape;
}

Shape output_shape(const Site *s, size_t index) {
    return output_fact(s, index)->type.shape;
}

Element input_element(const Site *s, size_t index) {
    return innermost_type(&input_fact(s, index)->type)->element;
}

Element output_element(const Site *s, size_t index) {
    return innermost_type(&output_fact(s, index)->type)->element;
}

size_t input_named(const Site *s, const char *formal) {
    int position = formal_position(s->op->signature->inputs, formal);
    return position < 0 ? SIZE_MAX : (size_t)position;
}

const char *input_label(const Site *s, size_t index) {
    const Value *value = value_at(s->node->inputs, index);
    const Formal *formal = s->op ? formal_at(s->op->signature->inputs, index) : NULL;
    const Type *type = &input_fact(s, index)->type;
    const char *role = formal && formal->option < OPTION_VARIADIC ? formal->name : "input";
    if (!value)
        return role;
    const char *name =
        same_text(role, value->name) ? text(s->arena, "'%s'", role) : text(s->arena, "%s '%.300s'", role, value->name);
    return type->kind ? text(s->arena, "%s (%s)", name, type_text(s->arena, type)) : name;
}

// Stored tensors are read when a rule first asks, and only once.
static Contents *contents_of(const Site *s, size_t index) {
    if (!has_input(s, index))
        return NULL;
    Fact *fact = fact_slot(s->analysis, s->node->inputs.items[index]);
    if (fact->contents || !fact->tensor)
        return (Contents *)fact->contents;
    Document *document = s->analysis->model->document;
    Contents read = {.count = (size_t)tensor_count(fact->tensor)};
    Ints ints;
    Reals reals;
    if (tensor_ints(s->arena, document, fact->tensor, MAX_READ_ELEMENTS, &ints))
        read.ints = ints.items;
    else if (tensor_reals(s->arena, document, fact->tensor, MAX_READ_ELEMENTS, &reals))
        read.reals = reals.items;
    else
        return NULL;
    Contents *contents = COPY_ARRAY(s->arena, Contents, &read, 1);
    fact->contents = contents;
    return contents;
}

static bool has_constant_dims(const Contents *contents) {
    for (size_t i = 0; contents->dims && i < contents->count; i++)
        if (!dim_is_constant(contents->dims[i]))
            return false;
    return contents->dims != NULL;
}

bool input_ints(const Site *s, size_t index, Ints *ints) {
    Contents *contents = contents_of(s, index);
    if (contents && !contents->ints && contents->denominator <= 1 && has_constant_dims(contents)) {
        int64_t *items = NEW_ARRAY(s->arena, int64_t, contents->count);
        for (size_t i = 0; i < contents->count; i++)
            items[i] = contents->dims[i].value;
        contents->ints = items;
    }
    *ints = contents && contents->ints ? (Ints){contents->ints, contents->count} : (Ints){0};
    return ints->items != NULL;
}

bool input_reals(const Site *s, size_t index, Reals *reals) {
    Contents *contents = contents_of(s, index);
    if (contents && !contents->reals && (contents->ints || has_constant_dims(contents))) {
        double *items = NEW_ARRAY(s->arena, double, contents->count);
        for (size_t i = 0; i < contents->count; i++)
            items[i] = (double)(contents->ints ? contents->ints[i] : contents->dims[i].value) /
                       (double)(contents->denominator > 1 ? contents->denominator : 1);
        contents->reals = items;
    }
    *reals = contents && contents->reals ? (Reals){contents->reals, contents->count} : (Reals){0};
    return reals->items != NULL;
}

bool input_int(const Site *s, size_t index, int64_t *value) {
    Ints ints;
    bool single = dim_is(shape_elements(input_shape(s, index)), 1) && input_ints(s, index, &ints) && ints.count == 1;
    *value = single ? ints.items[0] : 0;
    return single;
}

bool input_real(const Site *s, size_t index, double *value) {
    Reals reals;
    bool single = dim_is(shape_elements(input_shape(s, index)), 1) && input_reals(s, index, &reals) && reals.count == 1;
    *value = single ? reals.items[0] : 0;
    return single;
}

static Dims dims_of_ints(Arena *arena, const int64_t *ints, size_t count) {
    Dim *dims = NEW_ARRAY(arena, Dim, count);
    for (size_t i = 0; i < count; i++)
        dims[i] = ints ? dim_of(ints[i]) : UNKNOWN_DIM;
    return (Dims){dims, count};
}

bool input_dims(const Site *s, size_t index, Dims *dims) {
    *dims = (Dims){0};
    Dim count = shape_elements(input_shape(s, index));
    if (!dim_is_constant(count) || count.value < 0 || count.value > MAX_CARRIED_ELEMENTS)
        return false;
    Contents *contents = contents_of(s, index);
    if (contents && contents->ints && !contents->dims)
        contents->dims = dims_of_ints(s->arena, contents->ints, contents->count).items;
    bool carried = contents && contents->dims && contents->denominator <= 1 && contents->count == (size_t)count.value;
    *dims = carried ? (Dims){contents->dims, contents->count} : dims_of_ints(s->arena, NULL, (size_t)count.value);
    return true;
}

Dim input_dim(const Site *s, size_t index) {
    Dims dims;
    return input_dims(s, index, &dims) && dims.count == 1 ? dims.items[0] : UNKNOWN_DIM;
}

bool has_attr(const Site *s, const char *name) {
    return find_attribute(s->attributes, name) != NULL;
}

const Attribute *attr(const Site *s, const char *name) {
    const Attribute *stated = find_attribute(s->attributes, name);
    if (stated)
        return stated->reference || stated->malformed ? NULL : stated;
    const FormalAttribute *formal = s->op ? formal_attribute(s->op->signature, name) : NULL;
    return formal && formal->has_default ? &formal->usual : NULL;
}

static const Attribute *typed_attr(const Site *s, const char *name, AttributeType type) {
    static const Attribute zero = {.s = {0}};
    const Attribute *attribute = attr(s, name);
    return attribute && attribute->type == type ? attribute : &zero;
}

int64_t attr_int(const Site *s, const char *name) {
    return typed_attr(s, name, ATTRIBUTE_INT)->i;
}

int64_t attr_int_or(const Site *s, const char *name, int64_t otherwise) {
    const Attribute *attribute = typed_attr(s, name, ATTRIBUTE_INT);
    return attribute->type ? attribute->i : otherwise;
}

float attr_float(const Site *s, const char *name) {
    return typed_attr(s, name, ATTRIBUTE_FLOAT)->f;
}

float attr_float_or(const Site *s, const char *name, float otherwise) {
    const Attribute *attribute = typed_attr(s, name, ATTRIBUTE_FLOAT);
    return attribute->type ? attribute->f : otherwise;
}

const char *attr_string(const Site *s, const char *name) {
    const Attribute *attribute = typed_attr(s, name, ATTRIBUTE_STRING);
    return attribute->type ? attribute->s.data : "";
}

bool attr_is(const Site *s, const char *name, const char *value) {
    return bytes_are(typed_attr(s, name, ATTRIBUTE_STRING)->s, value);
}

Ints attr_ints(const Site *s, const char *name) {
    return typed_attr(s, name, ATTRIBUTE_INTS)->ints;
}

Floats attr_floats(const Site *s, const char *name) {
    return typed_attr(s, name, ATTRIBUTE_FLOATS)->floats;
}

Strings attr_strings(const Site *s, const char *name) {
    return typed_attr(s, name, ATTRIBUTE_STRINGS)->strings;
}

const Tensor *attr_tensor(const Site *s, const char *name) {
    return typed_attr(s, name, ATTRIBUTE_TENSOR)->tensor;
}

const Graph *attr_graph(const Site *s, const char *name) {
    return typed_attr(s, name, ATTRIBUTE_GRAPH)->graph;
}

Presence setting_ints(const Site *s, const char *name, Ints *ints) {
    *ints = (Ints){0};
    size_t index = input_named(s, name);
    if (has_input(s, index))
        return input_ints(s, index, ints) || dim_is(shape_elements(input_shape(s, index)), 0) ? KNOWN : DYNAMIC;
    const Attribute *attribute = attr(s, name);
    if (!attribute)
        return has_attr(s, name) ? DYNAMIC : ABSENT;
    *ints = attribute->type == ATTRIBUTE_INT ? (Ints){&attribute->i, 1} : attr_ints(s, name);
    return KNOWN;
}

Presence setting_dims(const Site *s, const char *name, Dims *dims) {
    size_t index = input_named(s, name);
    if (has_input(s, index) && input_dims(s, index, dims))
        return KNOWN;
    Ints ints;
    Presence presence = setting_ints(s, name, &ints);
    *dims = dims_of_ints(s->arena, ints.items, ints.count);
    return presence;
}
