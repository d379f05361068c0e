#include "onnx/config/files.h"

#include "onnx/base/output.h"

ElementSet json_elements(Json array) {
    Arena *arena = array.file->arena;
    Names names = type_set_names(arena, &(TypeSet){{~(ElementSet)0}}, true);
    JsonList items = json_items(array);
    ElementSet elements = 0;
    EACH (item, items) {
        const char *name = json_text(*item, "");
        // NumPy's and PyTorch's names for two of them.
        name = same_text(name, "float32") ? "float" : same_text(name, "float64") ? "double" : name;
        json_choose(*item, "element type", name, names);
        elements |= ELEMENT_BIT(element_named(name));
    }
    if (array.item && !items.count)
        json_mistake(array, "this list is empty; name a type, or leave the key out");
    return elements;
}

static void read_opsets(Json opsets, Names domains, Target *target) {
    JsonList members = json_members(opsets);
    EACH (member, members) {
        int position = json_choose(opsets, "domain", member->item->string, domains);
        json_expect_keys(*member, "min max");
        if (position < 0)
            return;
        if (!opset_range(target, domains.items[position]))
            PUSH(target->arena, target->opsets, (OpsetRange){domains.items[position], 1, INT32_MAX});
        OpsetRange *range = opset_range(target, domains.items[position]);
        range->highest = json_whole(json_member(*member, "max"), 1, range->highest, range->highest);
        range->lowest = json_whole(json_member(*member, "min"), 1, range->highest, range->lowest);
    }
}

static void read_operators(Json list, Names known, Table *table, bool with_types) {
    Arena *arena = list.file->arena;
    JsonList items = json_items(list);
    EACH (item, items) {
        bool detailed = with_types && cJSON_IsObject(item->item);
        if (detailed)
            json_expect_keys(*item, "name dtypes");
        Json name = detailed ? json_required(*item, "name") : *item;
        ElementSet elements = detailed ? json_elements(json_member(*item, "dtypes")) : 0;
        if (known.count)
            json_choose(name, "operator", json_text(name, ""), known);
        *table_slot(arena, table, json_text(name, "")) = COPY_ARRAY(arena, ElementSet, &elements, 1);
    }
}

static Budgets read_budgets(Json budgets) {
    json_expect_keys(budgets, "arena_bytes weight_bytes macs");
    return (Budgets){json_whole(json_member(budgets, "arena_bytes"), 1, INT64_MAX, 0),
                     json_whole(json_member(budgets, "weight_bytes"), 1, INT64_MAX, 0),
                     json_whole(json_member(budgets, "macs"), 1, INT64_MAX, 0)};
}

static Target *base_of(Json top) {
    Arena *arena = top.file->arena;
    Json extends = json_member(top, "extends");
    const char *name = json_text(extends, NULL);
    if (name && json_choose(extends, "built-in target", name, builtin_target_names(arena)) >= 0)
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
    target->name = json_text(json_member(top, "name"), file_name_of(file.path));
    json_text(json_member(top, "description"), NULL);
    target->ir_version = (int)json_whole(json_member(top, "max_ir_version"), OLDEST_IR_VERSION,
                                         target->ir_version ? target->ir_version : INT32_MAX, target->ir_version);
    read_opsets(json_member(top, "opsets"), registry_domains(registry, arena), target);
    read_operators(json_member(top, "custom_operators"), (Names){0}, &target->added, false);
    Names known = json_texts(json_member(top, "custom_operators"));
    Operators all = registry_all(registry, arena);
    EACH (op, all)
        PUSH(arena, known, qualified_name(arena, (*op)->domain, (*op)->name));
    read_operators(json_member(top, "operators"), known, &target->operators, true);
    if (json_member(top, "operators").item && !target->operators.count)
        json_mistake(json_member(top, "operators"), "this list is empty; leave the key out to allow every operator");
    read_operators(json_member(top, "forbidden_operators"), known, &target->forbidden, false);
    target->dtypes = json_elements(json_member(top, "dtypes"));
    target->max_rank = (int)json_whole(json_member(top, "max_rank"), 1, MAX_RANK, 0);
    target->static_shapes = json_bool(json_member(top, "static_shapes"), false);
    target->forbids_broadcasting = !json_bool(json_member(top, "broadcasting"), true);
    target->budgets = read_budgets(json_member(top, "budgets"));
    return json_close_file(&file);
}
