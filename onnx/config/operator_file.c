// Registering a user's operators, and filling columns of any operator.
#include "onnx/check/formula.h"
#include "onnx/config/files.h"

#include <math.h>
#include <stdlib.h>

#define DEFINING_KEYS "inputs outputs attributes type_constraints input_segments output_segments element_from macs"
#define DERIVED_CAPABILITIES                                                                                           \
    "preserves_shape modifies_dtype supports_broadcast supported_dtypes onnx_op_type onnx_opset_version"
#define SHAPE_TRAITS (SAME_SHAPE | FIRST_SHAPE | BROADCASTS | BROADCASTS_TO_FIRST)

// One entry of the file, as it is applied to one version.
typedef struct {
    Registry *registry;
    Json json;
    OpVersion *version;
    bool override;
} Entry;

// Notes where a column of the version is set. `built_in` says that it has a value though no file set it.
static void claim(const Entry *entry, Json at, const char *column, bool built_in) {
    Arena *arena = &entry->registry->arena;
    const Signature *signature = entry->version->signature;
    const char *key = text(arena, "%s %s %d %s", signature->domain, signature->name, signature->since, column);
    const char **place = (const char **)table_slot(arena, &entry->registry->origins, key);
    if ((*place || built_in) && !entry->override)
        json_mistake(at, "%s already has its %s from %s; to replace it, add \"override\": true to this operator",
                     signature->name, column, *place ? *place : "onnxvet's built-in registry");
    *place = json_place(at);
}

static void set_text(const Entry *entry, Json at, const char *column, const char **field) {
    if (!at.item)
        return;
    claim(entry, at, column, *field != NULL);
    *field = cJSON_IsNull(at.item) ? NULL : json_text(at, NULL);
}

// Counting from x1 is an easy slip, and would hand the call None. Strings, members and keywords are no inputs.
static void expect_inputs_exist(Json at, const char *call, Formals inputs) {
    if (inputs.count && inputs.items[inputs.count - 1].option == OPTION_VARIADIC)
        return;
    for (const char *x = call; (x = strchr(x, 'x')); x++) {
        size_t digits = strspn(x + 1, DIGITS);
        if (digits && digits == strspn(x + 1, WORD_CHARACTERS) && x[digits + 1] != '=' &&
            (x == call || !strchr(WORD_CHARACTERS ".$'\"", x[-1])) && strtoull(x + 1, NULL, 10) >= inputs.count)
            json_mistake(at, "there is no input %s; they count from x0, and the operator has %zu",
                         text_copy(at.file->arena, x, digits + 1), inputs.count);
    }
}

// The call is the user's own code, and goes into annotations and modules as it is.
static void set_call(const Entry *entry, Json at) {
    OpDef *row = &entry->version->row;
    if (!at.item)
        return;
    claim(entry, at, "pytorch_call", row->call || row->write_call);
    row->write_call = NULL;
    entry->version->has_users_call = true;
    row->call = cJSON_IsNull(at.item) ? NULL : json_text(at, NULL);
    if (row->call && (!*row->call || strpbrk(row->call, "\r\n")))
        json_mistake(at, "this must be one Python expression, on one line");
    if (row->call && entry->version->from_user)
        expect_inputs_exist(at, row->call, entry->version->signature->inputs);
    Names attributes = {0};
    EACH (formal, entry->version->signature->attributes)
        PUSH(at.file->arena, attributes, formal->usual.name);
    for (const char *sign = row->call; sign && (sign = strchr(sign, '$')); sign++)
        json_choose(at, "attribute", text_copy(at.file->arena, sign + 1, strspn(sign + 1, WORD_CHARACTERS)),
                    attributes);
}

static void set_ability(const Entry *entry, Json capabilities, const char *name, Ability ability) {
    Json at = json_member(capabilities, name);
    unsigned *can = &entry->version->row.can;
    if (!at.item)
        return;
    claim(entry, at, name, !entry->version->from_user);
    *can = json_bool(at, false) ? *can | ability : *can & ~ability;
}

typedef enum { NO_COLUMN, STRING_COLUMN, NUMBER_COLUMN, BOOL_COLUMN, LIST_COLUMN } ColumnKind;

typedef struct {
    ColumnKind kind;
    const char *place;
} FirstValue;

static ColumnKind kind_of(const cJSON *value) {
    return cJSON_IsString(value)   ? STRING_COLUMN
           : cJSON_IsNumber(value) ? NUMBER_COLUMN
           : cJSON_IsBool(value)   ? BOOL_COLUMN
           : cJSON_IsArray(value)  ? LIST_COLUMN
                                   : NO_COLUMN;
}

// A column has one type over all operators: that of its first value.
static void check_column_type(const Entry *entry, Json at, const char *name) {
    static const char *const kind_names[] = {[STRING_COLUMN] = "a string",
                                             [NUMBER_COLUMN] = "a number",
                                             [BOOL_COLUMN] = "true or false",
                                             [LIST_COLUMN] = "a list of strings"};
    Arena *arena = &entry->registry->arena;
    ColumnKind kind = kind_of(at.item);
    if (cJSON_IsArray(at.item))
        json_texts(at);
    if (cJSON_IsNumber(at.item) && !isfinite(at.item->valuedouble))
        json_mistake(at, "this number is too large");
    if (!kind) {
        json_mistake(at, "this must be a string, a number, true or false, or a list of strings");
        return;
    }
    FirstValue **first = (FirstValue **)table_slot(arena, &entry->registry->origins, text(arena, "column %s", name));
    if (!*first)
        *first = COPY_ARRAY(arena, FirstValue, (&(FirstValue){kind, text(arena, "%s", json_place(at))}), 1);
    if ((*first)->kind != kind)
        json_mistake(at, "this must be %s, as at %s", kind_names[(*first)->kind], (*first)->place);
}

static void set_column(const Entry *entry, Json at) {
    Arena *arena = &entry->registry->arena;
    Column column = {text(arena, "%s", at.item->string)};
    Names taken = words_of(arena, DERIVED_CAPABILITIES " supports_in_place requires_contiguous pytorch_equivalent");
    EACH (name, taken)
        if (same_text(*name, column.name))
            json_mistake(at, "this is a capability; put it under \"capabilities\"");
    if (!is_plain_name(column.name))
        json_mistake(at, "a column's name may have only letters, digits and _");
    check_column_type(entry, at, column.name);
    claim(entry, at, text(arena, "column \"%s\"", column.name), false);
    char *json = cJSON_PrintUnformatted(at.item);
    column.json = valid_utf8(arena, text(arena, "%s", json));
    cJSON_free(json);
    EACH (earlier, entry->version->columns)
        if (same_text(earlier->name, column.name)) {
            *earlier = column;
            return;
        }
    PUSH(arena, entry->version->columns, column);
}

static Traits read_traits(Json list) {
    Names names = {0};
    for (TraitIndex trait = 0; trait < TRAIT_COUNT; trait++)
        PUSH(list.file->arena, names, trait_name(trait));
    JsonList items = json_items(list);
    Traits traits = 0;
    EACH (item, items) {
        int position = json_choose(*item, "trait", json_text(*item, ""), names);
        traits |= position < 0 ? 0 : TRAIT_BIT(position);
    }
    return traits;
}

// The traits that follow from a signature are not the user's to give, but may be stated to have them verified.
static void add_traits(const Entry *entry) {
    Json list = json_member(entry->json, "traits");
    Traits stated = read_traits(list), listable = TRAIT_BIT(FIRST_DERIVED_TRAIT) - 1;
    OpDef *row = &entry->version->row;
    if (list.item)
        claim(entry, list, "traits", !entry->version->from_user);
    for (TraitIndex trait = 0; trait < TRAIT_COUNT && !entry->version->signature->inputs.count; trait++)
        if (stated & listable & ~(PURE | NO_REGION_ARGUMENTS) & TRAIT_BIT(trait))
            json_mistake(list, "%s means that %s, and the operator has no input", trait_name(trait),
                         trait_meaning(trait));
    row->traits = (list.item ? stated : row->traits) & listable;
    derive_properties(entry->version);
    for (TraitIndex trait = 0; trait < TRAIT_COUNT; trait++)
        if (stated & ~row->traits & TRAIT_BIT(trait))
            json_mistake(list, "%s means that %s, which does not follow from the signature and the other traits",
                         trait_name(trait), trait_meaning(trait));
}

static void fill_columns(const Entry *entry) {
    Json capabilities = json_member(entry->json, "capabilities");
    OpDef *row = &entry->version->row;
    set_ability(entry, capabilities, "supports_in_place", RUN_IN_PLACE);
    set_ability(entry, capabilities, "requires_contiguous", NEED_CONTIGUOUS);
    set_text(entry, json_member(capabilities, "pytorch_equivalent"), "pytorch_equivalent", &row->torch);
    set_text(entry, json_member(entry->json, "pytorch_note"), "pytorch_note", &row->note);
    set_call(entry, json_member(entry->json, "pytorch_call"));
    JsonList columns = json_members(json_member(entry->json, "columns"));
    EACH (column, columns)
        set_column(entry, *column);
    add_traits(entry);
}

// Names attributes of the signature, whose types are in the mask.
static const char *read_attribute_names(Json at, const Signature *signature, unsigned types) {
    Arena *arena = at.file->arena;
    Names choices = {0}, names = words_of(arena, json_text(at, ""));
    EACH (formal, signature->attributes)
        if (types >> formal->usual.type & 1)
            PUSH(arena, choices, formal->usual.name);
    EACH (name, names)
        json_choose(at, "fitting attribute", *name, choices);
    return names.count ? json_text(at, NULL) : NULL;
}

static void verify_capability(Json capabilities, const char *name, bool derived) {
    Json at = json_member(capabilities, name);
    if (json_bool(at, derived) != derived)
        json_mistake(at, "the operator's types, shapes and traits make this %s", derived ? "true" : "false");
}

static void settle_capabilities(const Entry *entry) {
    Json capabilities = json_member(entry->json, "capabilities");
    OpVersion *version = entry->version;
    OpDef *row = &version->row;
    bool shaped =
        (row->shape_rule && row->shape_rule->outputs[0].stated) || (row->traits & (SHAPE_TRAITS | VIEW | STRIDED_VIEW));
    bool broadcasts = json_bool(json_member(capabilities, "supports_broadcast"), false);
    bool has_inputs = version->signature->inputs.count > 0;
    if (json_bool(json_member(capabilities, "preserves_shape"), has_inputs && !shaped && !broadcasts))
        row->traits |= row->traits & BROADCASTS ? 0 : broadcasts && !shaped ? BROADCASTS_TO_FIRST : FIRST_SHAPE;
    else if (broadcasts && !shaped)
        row->traits |= BROADCASTS;
    row->can |= broadcasts ? BROADCAST_INSIDE : 0;
    derive_properties(version);
    verify_capability(capabilities, "preserves_shape", version->capabilities.preserves_shape);
    verify_capability(capabilities, "modifies_dtype", version->capabilities.modifies_dtype);
    verify_capability(capabilities, "supports_broadcast", version->capabilities.supports_broadcast);
    Json dtypes = json_member(capabilities, "supported_dtypes"), name = json_member(capabilities, "onnx_op_type");
    if (dtypes.item && json_elements(dtypes) != version->capabilities.supported_dtypes)
        json_mistake(dtypes, "these are not the types of the first input; state them in one place");
    if (!same_text(json_text(name, row->name), row->name))
        json_mistake(name, "this must be the operator's name, \"%s\"", row->name);
    int first = version->operator_->versions.items[0].signature->since;
    json_whole(json_member(capabilities, "onnx_opset_version"), first, first, first);
}

static void define(Entry entry, const char *domain, const char *name, int since) {
    const Signature *signature = read_signature(entry.json, domain, name, since);
    const ShapeRule *shape_rule = read_shape_rule(entry.json, signature);
    const Operator *op = registry_find(entry.registry, domain, name);
    const OpVersion *earlier = op ? version_at(op, since) : NULL;
    bool replaces = earlier && earlier->signature->since == since, built_in = replaces && !earlier->from_user;
    const Domain *known = builtin_domain(domain);
    if (known && !known->open)
        json_mistake(entry.json, "%s is ONNX's own; define the operator in a domain of yours, such as com.example",
                     domain);
    if (entry.json.file->error)
        return;
    entry.version = registry_define(entry.registry, signature);
    claim(&entry, entry.json, "signature", built_in);
    OpDef *row = &entry.version->row;
    unsigned sizes = 1U << ATTRIBUTE_INT | 1U << ATTRIBUTE_INTS | 1U << ATTRIBUTE_STRINGS;
    row->input_segments = read_attribute_names(json_member(entry.json, "input_segments"), signature, sizes);
    row->output_segments = read_attribute_names(json_member(entry.json, "output_segments"), signature, sizes);
    row->element_from = read_attribute_names(json_member(entry.json, "element_from"), signature, 1U << ATTRIBUTE_INT);
    row->shape_rule = shape_rule;
    row->infer = shape_rule ? infer_by_formulas : NULL;
    row->macs = shape_rule && shape_rule->macs ? macs_by_formula : NULL;
    // Nothing is known of the types that a user's kernel has.
    row->widening = WIDEN_NOTHING;
    fill_columns(&entry);
    settle_capabilities(&entry);
}

static const char *absence_advice(Registry *registry, const char *domain, const char *name) {
    Arena *arena = &registry->arena;
    Operators all = registry_all(registry, arena);
    EACH (op, all)
        if (same_text((*op)->name, name) || same_text(text(arena, "%s.%s", (*op)->domain, (*op)->name), name))
            return text(arena, "did you mean \"domain\": \"%s\", \"name\": \"%s\"?", (*op)->domain, (*op)->name);
    const char *meant = registry_nearest(registry, domain, name);
    return meant ? text(arena, "did you mean %s?", meant) : "give \"inputs\" and \"outputs\" to define it";
}

// A column has one value for each version of an operator, so `since` must be where a version starts.
static void expect_version(Json at, const Operator *op, int since) {
    const OpVersion *holding = version_at(op, since);
    if (!holding || holding->signature->since == since)
        return;
    Names versions = {0};
    EACH (version, op->versions)
        PUSH(at.file->arena, versions, text(at.file->arena, "%d", version->signature->since));
    json_mistake(at, "%s has no version %d; use %s", op->name, since, joined(at.file->arena, versions, " or "));
}

static void extend(Entry entry, const char *domain, const char *name, int since) {
    Arena *arena = &entry.registry->arena;
    Operator *op = registry_find(entry.registry, domain, name);
    if (!op) {
        json_mistake(entry.json, "%s has no operator %s to add to; %s", domain, name,
                     absence_advice(entry.registry, domain, name));
        return;
    }
    expect_version(json_member(entry.json, "since_version"), op, since);
    Names derived = words_of(arena, DERIVED_CAPABILITIES);
    EACH (key, derived)
        if (json_member(json_member(entry.json, "capabilities"), *key).item)
            json_mistake(json_member(entry.json, "capabilities"),
                         "%s follows from the signature, and cannot be set alone", *key);
    EACH (version, op->versions) {
        entry.version = version;
        if (version->signature->since >= since)
            fill_columns(&entry);
    }
}

static void read_entry(Registry *registry, Json json) {
    json_expect_keys(json, "domain name since_version description override traits capabilities pytorch_call "
                           "pytorch_note columns " DEFINING_KEYS);
    json_expect_keys(json_member(json, "capabilities"),
                     "supports_in_place requires_contiguous pytorch_equivalent " DERIVED_CAPABILITIES);
    json_text(json_member(json, "description"), NULL);
    const char *domain = json_text(json_member(json, "domain"), ""), *name = json_name(json_required(json, "name"), "");
    int since = (int)json_whole(json_member(json, "since_version"), 1, INT32_MAX, 1);
    Entry entry = {registry, json, .override = json_bool(json_member(json, "override"), false)};
    Names keys = words_of(&registry->arena, DEFINING_KEYS);
    bool defines = false;
    EACH (key, keys)
        defines |= json_member(json, *key).item != NULL;
    if (*domain)
        json_name(json_member(json, "domain"), NULL);
    if (*domain && starts_with(name, text(&registry->arena, "%s.", domain)))
        json_mistake(json_member(json, "name"), "leave the domain out of the name");
    if (!json.file->error)
        (defines ? define : extend)(entry, *domain ? domain : ONNX_DOMAIN, name, since);
}

const char *read_operator_file(Registry *registry, const char *path, Bytes contents) {
    JsonFile file = {&registry->arena, text(&registry->arena, "%s", path)};
    Json top = json_open_file(&file, contents, "ops_version", "description operators");
    json_text(json_member(top, "description"), NULL);
    JsonList entries = json_items(json_required(top, "operators"));
    EACH (entry, entries)
        read_entry(registry, *entry);
    return json_close_file(&file);
}
