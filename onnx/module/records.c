#include "onnx/module/records.h"

#include "onnx/annotate/identifiers.h"
#include "onnx/base/limits.h"
#include "onnx/proto/metadata.h"

#include <ctype.h>

#define SIGNATURE_KEY "pkg.torch.export.ExportedProgram.graph_signature"
#define SCOPES_KEY "pkg.torch.onnx.name_scopes"
#define CLASSES_KEY "pkg.torch.onnx.class_hierarchy"
// In the name of an inlined node, it comes between a module's name and its class.
#define CLASS_MARK ':'

Names path_parts(Arena *arena, const char *path) {
    Names parts = {0};
    for (const char *at = path; *path; at++) {
        size_t length = strcspn(at, ".");
        PUSH(arena, parts, text_copy(arena, at, length));
        at += length;
        if (!*at)
            break;
    }
    return parts;
}

const char *snake_case(Arena *arena, const char *name) {
    Buffer out = {.arena = arena};
    const char *plain = plain_name(arena, name);
    for (const char *at = plain; *at; at++) {
        bool starts_word =
            at > plain && isupper(*at) && at[-1] != '_' && (islower(at[-1]) || (at > plain + 1 && islower(at[1])));
        append(&out, "%s%c", starts_word ? "_" : "", tolower(*at));
    }
    return buffer_text(&out);
}

bool is_attribute_name(const char *name) {
    // What torch.nn.Module has itself.
    static const char words[] =
        "T_destination add_module apply bfloat16 buffers call_super_init children compile cpu cuda double "
        "dump_patches eval extra_repr float forward get_buffer get_extra_state get_parameter get_submodule half ipu "
        "load_state_dict modules mtia named_buffers named_children named_modules named_parameters parameters "
        "requires_grad_ set_extra_state set_submodule share_memory state_dict to to_empty train training type xpu "
        "zero_grad _apply _buffers _modules _parameters _version";
    static const char *const prefixes[] = {
        "__",         "register_",   "_backward_", "_call_impl",    "_compiled_call", "_forward_",
        "_get_",      "_is_full_",   "_load_",     "_maybe_warn",   "_named_members", "_non_persistent",
        "_register_", "_replicate_", "_save_to_",  "_slow_forward", "_state_dict",    "_wrapped_call"};
    size_t length = 0;
    while (isascii(name[length]) &&
           (isalnum((unsigned char)name[length]) || name[length] == '_' || name[length] == '-'))
        length++;
    if (!length || length > MAX_ATTRIBUTE_BYTES || name[length])
        return false;
    for (size_t i = 0; i < COUNT(prefixes); i++)
        if (*name == *prefixes[i] && starts_with(name, prefixes[i]))
            return false;
    if (has_word(words, name))
        return false;
    return !starts_with(name, "forward_") || !isdigit((unsigned char)name[strlen("forward_")]);
}

// The rewriter ends a fresh name in two underscores and a number.
static const char *without_fresh_ending(Arena *arena, const char *name) {
    for (const char *at = name; (at = strstr(at, "__")); at++)
        if (at > name && isdigit((unsigned char)at[2]))
            return text_copy(arena, name, (size_t)(at - name));
    return name;
}

static const char *parent_path(Arena *arena, const char *key) {
    const char *dot = strrchr(key, '.');
    return dot ? text_copy(arena, key, (size_t)(dot - key)) : "";
}

// Its lines read "p_fc_weight: PARAMETER target='fc.weight'".
static void read_listing(Records *records, const char *signature) {
    static const struct {
        const char *words;
        Listing listing;
    } kinds[] = {{": PARAMETER target='", LISTED_PARAMETER}, {": BUFFER target='", LISTED_BUFFER}};
    for (const char *at = signature; (at = strchr(at, ':')); at++)
        for (size_t i = 0; i < COUNT(kinds); i++) {
            if (!starts_with(at, kinds[i].words))
                continue;
            at += strlen(kinds[i].words) - 1;
            const char *key = text_copy(records->arena, at + 1, strcspn(at + 1, "':"));
            *table_slot(records->arena, &records->listed, key) = (void *)&kinds[i].listing;
            if (starts_with(at + 1 + strlen(key), "' persistent=False"))
                table_mark(records->arena, &records->unsaved, key, strlen(key));
            const char *parent = parent_path(records->arena, key);
            if (kinds[i].listing == LISTED_PARAMETER && !table_get(&records->stored, key)) {
                table_mark(records->arena, &records->lost, key, strlen(key));
                table_mark(records->arena, &records->bereft, parent, strlen(parent));
            }
        }
}

bool is_by_pytorch(const Model *model) {
    return model->producer && same_text(model->producer, "pytorch");
}

Records read_records(const Model *model) {
    const char *signature = graph_metadata(model->graph, SIGNATURE_KEY);
    Records records = {model->arena, model, signature || is_by_pytorch(model), signature != NULL};
    EACH (graph, records.model->graphs)
        EACH (value, (*graph)->initializers)
            table_mark(records.arena, &records.stored, (*value)->name, strlen((*value)->name));
    if (signature)
        read_listing(&records, signature);
    return records;
}

Listing listing_of(const Records *records, const char *key) {
    const Listing *listing = table_get(&records->listed, key);
    return listing ? *listing : UNLISTED;
}

static bool is_key(Arena *arena, const char *name) {
    Names parts = path_parts(arena, name);
    EACH (part, parts)
        if (!is_attribute_name(*part))
            return false;
    return parts.count && parts.count <= MAX_MODULE_DEPTH;
}

bool ends_in_counter(const char *name) {
    size_t length = strlen(name);
    while (length && isdigit((unsigned char)name[length - 1]))
        length--;
    return name[length] &&
           (!length || name[length - 1] == '.' || (length == strlen("val_") && starts_with(name, "val_")));
}

const char *recorded_key(const Records *records, const Value *value) {
    const char *name = without_fresh_ending(records->arena, value->name);
    bool is_listed = listing_of(records, name) != UNLISTED, has_path = strchr(name, '.') != NULL;
    // A ParameterList counts from 0, and an exporter from 1.
    bool is_item =
        has_path && table_get(&records->stored, text(records->arena, "%s.0", parent_path(records->arena, name)));
    bool looks_authored =
        (is_item || !ends_in_counter(name)) && (has_path || (records->is_from_pytorch && !records->has_listing));
    return (is_listed || looks_authored) && is_key(records->arena, name) ? name : NULL;
}

// The strings of a Python list.
static Names quoted_items(Arena *arena, const char *list) {
    Names items = {0};
    for (const char *at = list, *end; at && (at = strchr(at, '\'')) && (end = strchr(at + 1, '\'')); at = end + 1)
        PUSH(arena, items, text_copy(arena, at + 1, (size_t)(end - at - 1)));
    return items;
}

static void note_classes(Records *records, const Node *node) {
    Names paths = quoted_items(records->arena, node_metadata(node, SCOPES_KEY));
    Names classes = quoted_items(records->arena, node_metadata(node, CLASSES_KEY));
    // The last of each is the operator.
    for (size_t i = 0; i + 1 < paths.count && paths.count == classes.count; i++) {
        const char *dot = strrchr(classes.items[i], '.');
        *table_slot(records->arena, &records->classes, paths.items[i]) = (void *)(dot ? dot + 1 : classes.items[i]);
    }
}

// As far as it is one that a module can have.
static const char *usable_path(Records *records, const char *path) {
    Buffer out = {.arena = records->arena};
    Names parts = path_parts(records->arena, path);
    for (size_t i = 0; i < parts.count && i < MAX_MODULE_DEPTH; i++) {
        const char *part = without_fresh_ending(records->arena, parts.items[i]), *mark = strchr(part, CLASS_MARK);
        const char *name = mark ? text_copy(records->arena, part, (size_t)(mark - part)) : part;
        if (!is_attribute_name(name))
            break;
        append(&out, "%s%s", i ? "." : "", name);
        if (mark)
            table_entry_copying(records->arena, &records->classes, out.data, out.length)->value = (void *)(mark + 1);
    }
    return buffer_text(&out);
}

RecordedModule recorded_module(Records *records, const Node *node) {
    const char *path = node_module(records->arena, node), *scopes = node_metadata(node, SCOPES_KEY);
    if (!path) {
        bool is_at_top = scopes ? starts_with(scopes, "['', ") : *node->name == '/';
        return (RecordedModule){is_at_top ? "" : NULL, scopes != NULL};
    }
    if (scopes && !table_get(&records->classes, path))
        note_classes(records, node);
    return (RecordedModule){usable_path(records, path), scopes != NULL};
}

bool is_same_module(const char *first, const char *second) {
    for (;; first++, second++) {
        size_t digits = *second == '_' && (!*first || *first == '.') ? strspn(second + 1, DIGITS) : 0;
        second += digits ? digits + 1 : 0;
        if (*first != *second || !*first)
            return *first == *second;
    }
}

// "/blocks/0:Block" for the first of several calls of Block that say nothing of their module.
static const char *call_name(Arena *arena, const Node *call, size_t index, size_t count) {
    const char *path = *call->name == '/' ? node_module(arena, call) : NULL;
    const char *class_name = plain_name(arena, call->callee->name);
    if (!path)
        path = text(arena, count > 1 ? "%ss.%zu" : "%s", snake_case(arena, class_name), index);
    return text(arena, "%s%s%c%s", call->graph->function ? "" : "/", path, CLASS_MARK, class_name);
}

void name_calls_as_modules(Model *model) {
    size_t *counts = NEW_ARRAY(model->arena, size_t, model->functions.count);
    size_t *named = NEW_ARRAY(model->arena, size_t, model->functions.count);
    EACH (graph, model->graphs) {
        EACH (node, (*graph)->nodes)
            if ((*node)->callee)
                counts[(*node)->callee->id]++;
        EACH (each, (*graph)->nodes) {
            Node *node = *each;
            if (node->callee)
                node->name = call_name(model->arena, node, named[node->callee->id]++, counts[node->callee->id]);
            else if ((*graph)->function)
                node->name = text(model->arena, "node%u", node->id);
        }
        EACH (node, (*graph)->nodes)
            if ((*node)->callee)
                counts[(*node)->callee->id] = named[(*node)->callee->id] = 0;
    }
}
