#include "onnx/ir/attribute.h"

#include <float.h>
#include <inttypes.h>
#include <stdlib.h>

enum { LISTED_ITEMS = 16 };

static const char *const type_names[ATTRIBUTE_TYPE_COUNT] = {
    "undefined", "float",   "int",    "string",        "tensor",         "graph",      "floats",      "ints",
    "strings",   "tensors", "graphs", "sparse_tensor", "sparse_tensors", "type_proto", "type_protos",
};

const char *attribute_type_name(AttributeType type) {
    return type_names[type];
}

AttributeType attribute_type_named(const char *name) {
    for (AttributeType type = ATTRIBUTE_FLOAT; type < ATTRIBUTE_TYPE_COUNT; type++)
        if (same_text(type_names[type], name))
            return type;
    return ATTRIBUTE_UNDEFINED;
}

const Attribute *find_attribute(Attributes attributes, const char *name) {
    EACH (attribute, attributes)
        if (same_text(attribute->name, name))
            return attribute;
    return NULL;
}

GraphSpan attribute_graphs(const Attribute *attribute) {
    if (attribute->reference || attribute->malformed)
        return (GraphSpan){0};
    if (attribute->type == ATTRIBUTE_GRAPH && attribute->graph)
        return (GraphSpan){&attribute->graph, 1};
    return attribute->type == ATTRIBUTE_GRAPHS ? attribute->graphs : (GraphSpan){0};
}

const char *float_text(Arena *arena, float value) {
    for (int digits = FLT_DIG;; digits++) {
        const char *decimal = text(arena, "%.*g", digits, (double)value);
        if (digits == FLT_DECIMAL_DIG || strtof(decimal, NULL) == value)
            return decimal;
    }
}

static void append_items(Buffer *out, const Attribute *list) {
    size_t count = list->type == ATTRIBUTE_FLOATS ? list->floats.count : list->strings.count;
    append_string(out, "[");
    for (size_t i = 0; i < count && i < LISTED_ITEMS; i++) {
        append_string(out, i ? "," : "");
        if (list->type == ATTRIBUTE_FLOATS)
            append_string(out, float_text(out->arena, list->floats.items[i]));
        else
            append_quoted(out, list->strings.items[i]);
    }
    append_string(out, count > LISTED_ITEMS ? ",...]" : "]");
}

const char *attribute_text(Arena *arena, const Attribute *attribute) {
    Buffer out = {.arena = arena};
    if (attribute->reference)
        return text(arena, "@%s", attribute->reference);
    switch (attribute->malformed ? ATTRIBUTE_UNDEFINED : attribute->type) {
    case ATTRIBUTE_INT:
        return text(arena, "%" PRId64, attribute->i);
    case ATTRIBUTE_FLOAT:
        return float_text(arena, attribute->f);
    case ATTRIBUTE_INTS:
        return ints_text(arena, attribute->ints);
    case ATTRIBUTE_STRING:
        append_quoted(&out, attribute->s);
        return buffer_text(&out);
    case ATTRIBUTE_FLOATS:
    case ATTRIBUTE_STRINGS:
        append_items(&out, attribute);
        return buffer_text(&out);
    default:
        return text(arena, "<%s>", type_names[attribute->type]);
    }
}
