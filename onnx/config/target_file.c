#include "onnx/config/files.h"

#include "onnx/base/path.h"

ElementSet json_elements(Json array) {
    Arena *arena = array.file->arena;
    Names names = type_set_names(arena, &(TypeSet){{~(ElementSet)0}}, true);
    JsonList items = json_items(array);
    ElementSet elements = 0;
    EACH (item, items) {
        const char *name = json_text(*item, "");
        // NumPy and PyTorch have other names for float and double.
        name = same_text(name, "float32") ? "float" : same_text(name, "float64") ? "double" : name;
        json_choose(*item, "element type", name, names);
        elements |= ELEMENT_BIT(element_named(name));
    }
    if (array.item && !items.count)
        json_mistake(array, "this list is empty; name a type, or leave the key out");
    return elements;
}

const char *json_builtin_target(Json at) {
    const char *name = json_text(at, NULL);
    if (name && !builtin_target(at.file->arena, name))
        json_mistake(at, "there is no built-in target \"%s\"; %s", name, builtin_target_advice(at.file->arena, name));
    return name;
}

// A profile can only narrow what it extends. `inherited` is INT32_MAX for no limit.
static int64_t read_highest(Json at, const Target *target, int64_t lowest, int64_t inherited) {
    int64_t highest = json_whole(at, lowest, INT32_MAX, inherited);
    if (highest > inherited)
        json_mistake(at, "%s, which this file extends, goes only up to %d", target->release->name, (int)inherited);
    return highest;
}

static void read_opsets(Json opsets, Names domains, Target *target) {
    EACH (name, target->added_names)
        if (strchr(*name, '.'))
            PUSH(target->arena, domains, text_copy(target->arena, *name, (size_t)(strrchr(*name, '.') - *name)));
    JsonList members = json_members(opsets);
    EACH (member, members) {
        int position = json_choose(opsets, "domain", member->item->string, domains);
        json_expect_keys(*member, "min max");
        if (position < 0)
            return;
        if (!opset_range(target, domains.items[position]))
            PUSH(target->arena, target->opsets, (OpsetRange){domains.items[position], 1, INT32_MAX});
        OpsetRange *range = opset_range(target, domains.items[position]);
        range->highest = read_highest(json_member(*member, "max"), target, 1, range->highest);
        range->lowest = json_whole(json_member(*member, "min"), 1, range->highest, range->lowest);
    }
}

// A custom operator need not be known, but then it has a domain, without which no node could ever match it.
static const char *read_operator_name(Json at, Names known, bool custom) {
    const char *name = json_name(at, ""), *dot = strrchr(name, '.'), *meant = NULL;
    if (custom && dot && !strchr(name, ':') && !starts_with(name, ONNX_DOMAIN "."))
        return name;
    const char *ending = text(at.file->arena, ".%s", dot ? dot + 1 : name);
    EACH (each, known) {
        if (same_text(*each, name))
            return name;
        if (same_text(*each, ending + 1) || (!meant && ends_with(*each, ending)))
            meant = *each;
    }
    meant = meant || custom ? meant : nearest_name(name, known);
    json_mistake(at, "there is no operator \"%s\"; %s", name,
                 meant ? text(at.file->arena, "did you mean \"%s\"?", meant)
                       : "one of your own goes under \"custom_operators\", as DOMAIN.NAME");
    return name;
}

static void read_allowed(Json list, Names known, Target *target) {
    JsonList items = json_items(list);
    EACH (item, items) {
        bool detailed = cJSON_IsObject(item->item);
        if (detailed)
            json_expect_keys(*item, "name dtypes");
        const char *name = read_operator_name(detailed ? json_required(*item, "name") : *item, known, false);
        ElementSet elements = detailed ? json_elements(json_member(*item, "dtypes")) : 0;
        ElementSet **slot = (ElementSet **)table_slot(target->arena, &target->operators, name);
        if (*slot && **slot != elements)
            json_mistake(*item, "%s comes twice, with different dtypes", name);
        *slot = COPY_ARRAY(target->arena, ElementSet, &elements, 1);
    }
    if (list.item && !items.count)
        json_mistake(list, "this list is empty; leave the key out to allow every operator");
}

static void read_operators(Json top, Registry *registry, Target *target) {
    Arena *arena = target->arena;
    Names known = {0};
    Operators all = registry_all(registry, arena);
    EACH (op, all)
        PUSH(arena, known, qualified_name(arena, (*op)->domain, (*op)->name));
    JsonList custom = json_items(json_member(top, "custom_operators"));
    EACH (item, custom)
        PUSH(arena, target->added_names, read_operator_name(*item, known, true));
    EACH (name, target->added_names) {
        *table_slot(arena, &target->added, *name) = target;
        PUSH(arena, known, *name);
    }
    read_allowed(json_member(top, "operators"), known, target);
    JsonList forbidden = json_items(json_member(top, "forbidden_operators"));
    EACH (item, forbidden)
        *table_slot(arena, &target->forbidden, read_operator_name(*item, known, false)) = target;
}

static Budgets read_budgets(Json budgets) {
    json_expect_keys(budgets, "arena_bytes weight_bytes macs");
    return (Budgets){json_whole(json_member(budgets, "arena_bytes"), 1, INT64_MAX, 0),
                     json_whole(json_member(budgets, "weight_bytes"), 1, INT64_MAX, 0),
                     json_whole(json_member(budgets, "macs"), 1, INT64_MAX, 0)};
}

static Target *base_of(Json top) {
    Arena *arena = top.file->arena;
    const char *name = json_builtin_target(json_member(top, "extends"));
    if (name && !top.file->error)
        return builtin_target(arena, name);
    return COPY_ARRAY(arena, Target, &(Target){.arena = arena}, 1);
}

const char *read_target_file(Registry *registry, const char *path, Bytes contents, Target **result) {
    Arena *arena = &registry->arena;
    JsonFile file = {arena, text(arena, "%s", path)};
    Json top = json_open_file(&file, contents, "target_version",
                              "name description extends max_ir_version opsets operators forbidden_operators "
                              "custom_operators dtypes max_rank static_shapes broadcasting budgets");
    Target *target = *result = base_of(top);
    target->source = file.path;
    target->name = json_name(json_member(top, "name"), file_name_of(file.path));
    json_text(json_member(top, "description"), NULL);
    Json ir_version = json_member(top, "max_ir_version");
    if (ir_version.item)
        target->ir_version = (int)read_highest(ir_version, target, OLDEST_IR_VERSION,
                                               target->ir_version ? target->ir_version : INT32_MAX);
    read_operators(top, registry, target);
    read_opsets(json_member(top, "opsets"), registry_domains(registry, arena), target);
    target->dtypes = json_elements(json_member(top, "dtypes"));
    target->max_rank = (int)json_whole(json_member(top, "max_rank"), 1, MAX_RANK, 0);
    target->static_shapes = json_bool(json_member(top, "static_shapes"), false);
    target->forbids_broadcasting = !json_bool(json_member(top, "broadcasting"), true);
    target->budgets = read_budgets(json_member(top, "budgets"));
    return json_close_file(&file);
}
