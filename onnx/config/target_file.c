#include "onnx/config/files.h"

#include "onnx/base/path.h"
#include "onnx/config/builtin_targets.h"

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
    if (name && !builtin_target_named(at.file->arena, name))
        json_mistake(at, "there is no built-in target \"%s\"; %s", name, builtin_target_advice(at.file->arena, name));
    return name;
}

// A profile can only narrow what it extends. `inherited` is INT32_MAX for no limit.
static int64_t read_highest(Json at, const Target *target, int64_t lowest, int64_t inherited) {
    int64_t highest = json_whole(at, lowest, INT32_MAX, inherited);
    if (highest > inherited)
        json_mistake(at, "%s, which this file extends, goes only up to %d", target->base_name, (int)inherited);
    return highest;
}

static void read_opsets(Json opsets, Registry *registry, Target *target) {
    Names domains =
        registry ? registry_domains(registry, target->arena) : words_of(target->arena, ONNX_DOMAIN " " ML_DOMAIN);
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

static void read_allowed(Json list, const OperatorNames *names, Profile *profile) {
    Arena *arena = list.file->arena;
    JsonList items = json_items(list);
    EACH (item, items) {
        bool detailed = cJSON_IsObject(item->item);
        if (detailed)
            json_expect_keys(*item, "name dtypes");
        const char *name = json_operator_name(detailed ? json_required(*item, "name") : *item, names, false);
        ElementSet elements = detailed ? json_elements(json_member(*item, "dtypes")) : 0;
        ElementSet **slot = (ElementSet **)table_slot(arena, &profile->operators, name);
        if (*slot && **slot != elements)
            json_mistake(*item, "%s comes twice, with different dtypes", name);
        *slot = COPY_ARRAY(arena, ElementSet, &elements, 1);
    }
    if (list.item && !items.count)
        json_mistake(list, "this list is empty; leave the key out to allow every operator");
}

static OperatorNames read_operator_names(Json top, Registry *registry, Target *target) {
    Arena *arena = target->arena;
    OperatorNames names = registry ? known_operator_names(arena, registry) : (OperatorNames){0};
    JsonList custom = json_items(json_member(top, "custom_operators"));
    EACH (item, custom)
        PUSH(arena, target->added_names, json_operator_name(*item, &names, true));
    EACH (name, target->added_names) {
        *table_slot(arena, &target->added, *name) = target;
        PUSH(arena, names.known, *name);
    }
    return names;
}

static void read_profile(Json top, const OperatorNames *names, Target *target) {
    Profile profile = {.is_builtin = target->is_builtin, .falls_back = json_member(top, "falls_back_to").item};
    read_allowed(json_member(top, "operators"), names, &profile);
    JsonList forbidden = json_items(json_member(top, "forbidden_operators"));
    EACH (item, forbidden)
        *table_slot(target->arena, &profile.forbidden, json_operator_name(*item, names, false)) = target;
    profile.dtypes = json_elements(json_member(top, "dtypes"));
    PUSH(target->arena, target->profiles, profile);
}

static Budgets read_budgets(Json budgets) {
    json_expect_keys(budgets, "arena_bytes weight_bytes macs");
    return (Budgets){json_whole(json_member(budgets, "arena_bytes"), 1, INT64_MAX, 0),
                     json_whole(json_member(budgets, "weight_bytes"), 1, INT64_MAX, 0),
                     json_whole(json_member(budgets, "macs"), 1, INT64_MAX, 0)};
}

static Target *base_of(Json top) {
    Arena *arena = top.file->arena;
    const char *extended = json_builtin_target(json_member(top, "extends"));
    const char *fallback = json_builtin_target(json_member(top, "falls_back_to"));
    if (extended && fallback)
        json_mistake(top, "give \"extends\" or \"falls_back_to\", not both");
    if (top.file->error || (!extended && !fallback))
        return COPY_ARRAY(arena, Target, &(Target){.arena = arena}, 1);
    Target *target = extended ? builtin_target(arena, extended) : provider_over(builtin_target(arena, fallback));
    target->base_name = target->name;
    return target;
}

static void read_limits(Json top, Registry *registry, Target *target) {
    json_text(json_member(top, "description"), NULL);
    Json ir_version = json_member(top, "max_ir_version");
    if (ir_version.item)
        target->ir_version = (int)read_highest(ir_version, target, OLDEST_IR_VERSION,
                                               target->ir_version ? target->ir_version : INT32_MAX);
    OperatorNames names = read_operator_names(top, registry, target);
    read_profile(top, &names, target);
    read_opsets(json_member(top, "opsets"), registry, target);
    read_forbidden_forms(top, target);
    read_conditions(json_member(top, "conditions"), &names, NULL, target);
    target->max_rank = (int)json_whole(json_member(top, "max_rank"), 1, target->max_rank ? target->max_rank : MAX_RANK,
                                       target->max_rank);
    target->static_shapes |= json_bool(json_member(top, "static_shapes"), false);
    target->forbids_broadcasting |= !json_bool(json_member(top, "broadcasting"), true);
    target->prefers_simplified |= json_bool(json_member(top, "prefers_simplified"), false);
    target->budgets = read_budgets(json_member(top, "budgets"));
}

#define TARGET_KEYS                                                                                                    \
    "name description extends falls_back_to max_ir_version opsets operators forbidden_operators custom_operators "     \
    "dtypes max_rank static_shapes broadcasting functions subgraphs empty_tensors conditions budgets "                 \
    "prefers_simplified"

const char *read_target_file(Registry *registry, const char *path, Bytes contents, Target **result) {
    Arena *arena = &registry->arena;
    JsonFile file = {arena, text(arena, "%s", path)};
    Json top = json_open_file(&file, contents, "target_version", TARGET_KEYS);
    Target *target = *result = base_of(top);
    target->source = file.path;
    target->name = json_name(json_member(top, "name"), file_name_of(file.path));
    target->is_builtin = false;
    read_limits(top, registry, target);
    return json_close_file(&file);
}

const char *read_builtin_file(Arena *arena, Registry *registry, const char *name, Bytes contents, Target **result) {
    JsonFile file = {arena, name};
    Json top = json_open_file(&file, contents, "target_version", TARGET_KEYS " measured_on documented_in");
    Target *target = *result = base_of(top);
    target->source = target->name = name;
    target->is_builtin = true;
    target->measured_on = json_text(json_member(top, "measured_on"), NULL);
    target->documented_in = json_text(json_member(top, "documented_in"), NULL);
    read_limits(top, registry, target);
    return json_close_file(&file);
}
