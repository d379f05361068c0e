#include "onnx/registry/signature.h"

static const struct {
    TypeKind wrappers[2];
    Element key;
    const char *opening, *closing;
} forms[FORM_COUNT] = {
    [FORM_TENSOR] = {{0}, 0, "tensor(", ")"},
    [FORM_SPARSE] = {{0}, 0, "sparse_tensor(", ")"},
    [FORM_SEQUENCE] = {{TYPE_SEQUENCE}, 0, "seq(tensor(", "))"},
    [FORM_OPTIONAL] = {{TYPE_OPTIONAL}, 0, "optional(tensor(", "))"},
    [FORM_OPTIONAL_SEQUENCE] = {{TYPE_OPTIONAL, TYPE_SEQUENCE}, 0, "optional(seq(tensor(", ")))"},
    [FORM_INT_MAP] = {{TYPE_MAP}, ELEMENT_INT64, "map(int64, ", ")"},
    [FORM_STRING_MAP] = {{TYPE_MAP}, ELEMENT_STRING, "map(string, ", ")"},
    [FORM_INT_MAP_SEQUENCE] = {{TYPE_SEQUENCE, TYPE_MAP}, ELEMENT_INT64, "seq(map(int64, ", "))"},
    [FORM_STRING_MAP_SEQUENCE] = {{TYPE_SEQUENCE, TYPE_MAP}, ELEMENT_STRING, "seq(map(string, ", "))"},
};

int formal_position(Formals formals, const char *name) {
    EACH (formal, formals)
        if (same_text(formal->name, name))
            return (int)(formal - formals.items);
    return -1;
}

const FormalAttribute *formal_attribute(const Signature *signature, const char *name) {
    EACH (attribute, signature->attributes)
        if (same_text(attribute->usual.name, name))
            return attribute;
    return NULL;
}

static bool form_admits(Form form, ElementSet elements, const Type *type) {
    for (size_t i = 0; i < 2 && forms[form].wrappers[i] && type->kind; i++, type = type->inner)
        if (type->kind != forms[form].wrappers[i] ||
            (type->kind == TYPE_MAP && type->element && type->element != forms[form].key))
            return false;
    if (type->kind && type->kind != (form == FORM_SPARSE ? TYPE_SPARSE : TYPE_TENSOR))
        return false;
    return !type->element || (elements & ELEMENT_BIT(type->element));
}

bool type_set_admits(const TypeSet *set, const Type *type) {
    for (Form form = 0; form < FORM_COUNT; form++)
        if (set->forms[form] && form_admits(form, set->forms[form], type))
            return true;
    return false;
}

Type type_set_common(Arena *arena, const TypeSet *set) {
    Form only = FORM_COUNT;
    for (Form form = 0; form < FORM_COUNT; form++) {
        if (set->forms[form] && only != FORM_COUNT)
            return (Type){0};
        only = set->forms[form] ? form : only;
    }
    if (only == FORM_COUNT)
        return (Type){0};
    ElementSet elements = set->forms[only];
    Type type = {.kind = only == FORM_SPARSE ? TYPE_SPARSE : TYPE_TENSOR,
                 .element = elements & (elements - 1) ? ELEMENT_UNKNOWN : (Element)__builtin_ctz(elements)};
    for (size_t i = 2; i-- > 0;) {
        TypeKind wrapper = forms[only].wrappers[i];
        if (wrapper)
            type = wrapper == TYPE_MAP ? map_type(arena, forms[only].key, type) : container_type(arena, wrapper, type);
    }
    return type;
}

static const char *member_name(Arena *arena, Form form, Element element, bool brief) {
    if (brief && form == FORM_TENSOR)
        return element_name(element);
    return text(arena, "%s%s%s", forms[form].opening, element_name(element), forms[form].closing);
}

Names type_set_names(Arena *arena, const TypeSet *set, bool brief) {
    Names names = {0};
    for (Form form = 0; form < FORM_COUNT; form++)
        for (Element element = ELEMENT_FLOAT; element < ELEMENT_COUNT; element++)
            if (set->forms[form] & ELEMENT_BIT(element))
                PUSH(arena, names, member_name(arena, form, element, brief));
    return names;
}

bool type_set_add(Arena *arena, TypeSet *set, const char *name) {
    for (Form form = 0; form < FORM_COUNT; form++)
        for (Element element = ELEMENT_FLOAT; element < ELEMENT_COUNT; element++)
            if (strstr(name, element_name(element)) && (same_text(name, member_name(arena, form, element, true)) ||
                                                        same_text(name, member_name(arena, form, element, false)))) {
                set->forms[form] |= ELEMENT_BIT(element);
                return true;
            }
    return false;
}
