// The signature of an operator in a user's file.
#include "onnx/config/files.h"

#include <math.h>

typedef LIST(TypeVariable) Variables;

static TypeSet *read_type_set(Json list) {
    Arena *arena = list.file->arena;
    TypeSet *set = NEW(arena, TypeSet), every;
    JsonList items = json_items(list);
    memset(&every, 0xFF, sizeof every);
    EACH (item, items) {
        const char *name = json_text(*item, "");
        if (!list.file->error && !type_set_add(arena, set, name))
            json_choose(*item, "type", name, type_set_names(arena, &every, !starts_with(name, "tensor(")));
    }
    if (!items.count)
        json_mistake(list, "this list is empty; name a type");
    return set;
}

// T is there even if the entry does not define it: then it has the supported dtypes.
static Variables read_variables(Json entry) {
    Arena *arena = entry.file->arena;
    Json constraints = json_member(entry, "type_constraints");
    JsonList members = json_members(constraints);
    Variables variables = {0};
    EACH (member, members)
        PUSH(arena, variables, (TypeVariable){text(arena, "%s", member->item->string), read_type_set(*member)});
    ElementSet stated = json_elements(json_member(json_member(entry, "capabilities"), "supported_dtypes"));
    TypeSet usual = {{stated ? stated : ELEMENT_BIT(ELEMENT_FLOAT) | ELEMENT_BIT(ELEMENT_DOUBLE)}};
    if (!json_member(constraints, "T").item)
        PUSH(arena, variables, (TypeVariable){"T", COPY_ARRAY(arena, TypeSet, &usual, 1)});
    if (variables.count > MAX_TYPE_VARIABLES)
        json_mistake(constraints, "there may be at most %d type variables", MAX_TYPE_VARIABLES);
    return variables;
}

static void read_formal_type(Json type, Variables variables, Formal *formal) {
    Arena *arena = type.file->arena;
    const char *name = json_text(type, "T");
    Names choices = type_set_names(arena, &(TypeSet){{~(ElementSet)0}}, true);
    EACH (variable, variables) {
        PUSH(arena, choices, variable->name);
        if (same_text(variable->name, name))
            *formal = (Formal){formal->name, formal->option, (int)(variable - variables.items), variable->types};
    }
    if (formal->types)
        return;
    TypeSet *own = NEW(arena, TypeSet);
    formal->types = own;
    if (!type.file->error && !type_set_add(arena, own, name))
        json_choose(type, "type or type variable", name, choices);
}

static Formals read_formals(Json list, Variables variables, size_t *least) {
    Arena *arena = list.file->arena;
    JsonList items = json_items(list);
    LIST(Formal) formals = {0};
    EACH (item, items) {
        json_expect_keys(*item, "name type option shape");
        Json option = json_member(*item, "option");
        int position =
            json_choose(option, "option", json_text(option, "single"), words_of(arena, "single optional variadic"));
        Formal formal = {json_name(json_required(*item, "name"), ""), position > 0 ? (Option)position : OPTION_SINGLE,
                         FIXED_TYPE};
        read_formal_type(json_member(*item, "type"), variables, &formal);
        if (formal.option == OPTION_VARIADIC && item != &items.items[items.count - 1])
            json_mistake(option, "only the last one may be variadic");
        if (formal_position((Formals){formals.items, formals.count}, formal.name) >= 0)
            json_mistake(*item, "the name \"%s\" comes twice", formal.name);
        PUSH(arena, formals, formal);
        *least = formal.option == OPTION_OPTIONAL ? *least : formals.count;
    }
    if (items.count > MAX_USER_FORMALS)
        json_mistake(list, "there may be at most %d", MAX_USER_FORMALS);
    return (Formals){formals.items, formals.count};
}

static float read_float(Json at) {
    if (!cJSON_IsNumber(at.item) || !isfinite((float)at.item->valuedouble))
        json_mistake(at, "this must be a number that fits a float");
    return at.file->error ? 0 : (float)at.item->valuedouble;
}

static void read_default_list(Json at, Attribute *usual) {
    Arena *arena = at.file->arena;
    JsonList items = json_items(at);
    int64_t *ints = NEW_ARRAY(arena, int64_t, items.count);
    float *floats = NEW_ARRAY(arena, float, items.count);
    Bytes *strings = NEW_ARRAY(arena, Bytes, items.count);
    usual->ints = (Ints){ints, items.count};
    for (size_t i = 0; i < items.count; i++) {
        if (usual->type == ATTRIBUTE_INTS)
            ints[i] = json_whole(items.items[i], INT64_MIN, INT64_MAX, 0);
        else if (usual->type == ATTRIBUTE_FLOATS) {
            floats[i] = read_float(items.items[i]);
            usual->floats.items = floats;
        } else {
            strings[i] = bytes_of(json_text(items.items[i], ""));
            usual->strings.items = strings;
        }
    }
}

static void read_default(Json at, Attribute *usual) {
    if (usual->type == ATTRIBUTE_INT)
        usual->i = json_whole(at, INT64_MIN, INT64_MAX, 0);
    else if (usual->type == ATTRIBUTE_FLOAT)
        usual->f = read_float(at);
    else if (usual->type == ATTRIBUTE_STRING)
        usual->s = bytes_of(json_text(at, ""));
    else if (usual->type >= ATTRIBUTE_FLOATS && usual->type <= ATTRIBUTE_STRINGS)
        read_default_list(at, usual);
    else
        json_mistake(at, "an attribute of type %s can have no default here", attribute_type_name(usual->type));
}

static void read_attributes(Json list, Signature *signature) {
    Arena *arena = list.file->arena;
    Names types = {0};
    for (AttributeType type = ATTRIBUTE_FLOAT; type < ATTRIBUTE_TYPE_COUNT; type++)
        PUSH(arena, types, attribute_type_name(type));
    JsonList items = json_items(list);
    FormalAttribute *formals = NEW_ARRAY(arena, FormalAttribute, items.count);
    signature->attributes.items = formals;
    if (items.count > MAX_USER_FORMALS)
        json_mistake(list, "there may be at most %d", MAX_USER_FORMALS);
    for (size_t i = 0; i < items.count && !list.file->error; i++) {
        Json item = items.items[i];
        json_expect_keys(item, "name type required default");
        Json type = json_required(item, "type"), usual = json_member(item, "default");
        formals[i] = (FormalAttribute){
            {json_name(json_required(item, "name"), ""),
             .type = (AttributeType)(json_choose(type, "attribute type", json_text(type, ""), types) + 1)},
            json_bool(json_member(item, "required"), false),
            usual.item != NULL};
        if (formal_attribute(signature, formals[i].usual.name))
            json_mistake(item, "the name \"%s\" comes twice", formals[i].usual.name);
        if (usual.item && formals[i].required)
            json_mistake(usual, "a required attribute can have no default");
        if (usual.item)
            read_default(usual, &formals[i].usual);
        signature->attributes.count++;
    }
}

static bool has_variable(Formals formals, int variable) {
    EACH (formal, formals)
        if (formal->variable == variable)
            return true;
    return false;
}

// A type variable that no operand uses limits nothing, and was probably meant to be T.
static void expect_variables_used(Json constraints, const Signature *signature) {
    JsonList members = json_members(constraints);
    for (int i = 0; i < (int)members.count; i++)
        if (!has_variable(signature->inputs, i) && !has_variable(signature->outputs, i))
            json_mistake(members.items[i], "no input or output has this as its \"type\", which is T by default");
}

const Signature *read_signature(Json entry, const char *domain, const char *name, int since) {
    Signature *signature = NEW(entry.file->arena, Signature);
    Variables variables = read_variables(entry);
    *signature = (Signature){domain, name, since, .variables = {variables.items, variables.count}};
    signature->inputs = read_formals(json_required(entry, "inputs"), variables, &signature->min_inputs);
    signature->outputs = read_formals(json_required(entry, "outputs"), variables, &signature->min_outputs);
    if (!signature->outputs.count)
        json_mistake(json_member(entry, "outputs"), "an operator needs an output");
    expect_variables_used(json_member(entry, "type_constraints"), signature);
    read_attributes(json_member(entry, "attributes"), signature);
    return signature;
}
