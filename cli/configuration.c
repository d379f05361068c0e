#include "cli/configuration.h"

#include "cli/options.h"
#include "cli/selectors.h"
#include "onnx/base/path.h"
#include "onnx/config/files.h"

#include <errno.h>
#include <unistd.h>

#define KEYS "extends select ignore strict quiet format targets ops exclude weights baseline dims overrides"

bool names_a_file(const char *target) {
    return strchr(target, '/') || ends_with(target, ".json");
}

static const char *read_path(Json at) {
    return with_slashes(at.file->arena, json_name(at, ""));
}

static const char *read_file_name(Json at, const char *otherwise) {
    if (!at.item)
        return otherwise;
    Arena *arena = at.file->arena;
    const char *path = read_path(at);
    return *path == '/' ? path : text(arena, "%s/%s", folder_of(arena, at.file->path), path);
}

static PathPattern read_pattern(Json at) {
    Arena *arena = at.file->arena;
    const char *pattern = read_path(at);
    return (PathPattern){folder_of(arena, at.file->path),
                         text_copy(arena, pattern, strlen(pattern) - ends_with(pattern, "/"))};
}

static Names read_targets(Json list) {
    JsonList items = json_items(list);
    Names targets = {0};
    EACH (item, items)
        PUSH(list.file->arena, targets,
             names_a_file(read_path(*item)) ? read_file_name(*item, NULL) : json_builtin_target(*item));
    return targets;
}

static Bindings read_dims(Json object) {
    JsonList members = json_members(object);
    Bindings dims = {0};
    EACH (member, members)
        PUSH(object.file->arena, dims,
             (Binding){text(object.file->arena, "%s", member->item->string), json_whole(*member, 0, INT64_MAX, 0)});
    return dims;
}

// An empty list would mean all, or nothing; neither is likely to be what its writer wanted.
static JsonList read_choice(Json override, const char *key) {
    Json list = json_member(override, key);
    JsonList items = json_items(list);
    if (list.item && !items.count)
        json_mistake(list, "this list is empty; name one, or leave the key out for all %s", key);
    return items;
}

static Names read_names(Json override, const char *key) {
    JsonList items = read_choice(override, key);
    Names names = {0};
    EACH (item, items)
        PUSH(override.file->arena, names, json_text(*item, ""));
    return names;
}

static Override read_override(Json at) {
    Arena *arena = at.file->arena;
    json_expect_keys(at, "models nodes values ignore dims");
    Override override = {.nodes = read_names(at, "nodes")};
    override.values = read_names(at, "values");
    JsonList models = read_choice(at, "models");
    EACH (item, models) {
        PathPattern pattern = read_pattern(*item);
        // The slash that is left ties the rest to that folder.
        while (starts_with(pattern.text + (*pattern.text == '/'), "../"))
            pattern = (PathPattern){text(arena, "%s/..", pattern.folder), strstr(pattern.text, "../") + strlen("..")};
        PUSH(arena, override.models, pattern);
    }
    Json ignore = json_member(at, "ignore"), dims = json_member(at, "dims");
    choose_rules((Names){0}, read_selectors(ignore), override.ignored);
    override.dims = read_dims(dims);
    if (!ignore.item && !dims.item)
        json_mistake(at, "this changes nothing; give \"ignore\" or \"dims\"");
    if (dims.item && (override.nodes.count || override.values.count))
        json_mistake(dims, "sizes hold for a whole model; put them in an entry without \"nodes\" and \"values\"");
    return override;
}

// As with the flags, `select` and `targets` replace what is there, and the other lists add to it.
static void read_lists(Json top, Configuration *config) {
    Arena *arena = top.file->arena;
    Json select = json_member(top, "select"), targets = json_member(top, "targets");
    config->select = select.item ? read_selectors(select) : config->select;
    Names ignore = read_selectors(json_member(top, "ignore"));
    EACH (selector, ignore)
        PUSH(arena, config->ignore, *selector);
    config->targets = targets.item ? read_targets(targets) : config->targets;
    JsonList ops = json_items(json_member(top, "ops")), excluded = json_items(json_member(top, "exclude"));
    EACH (item, ops)
        PUSH(arena, config->ops, read_file_name(*item, NULL));
    EACH (item, excluded)
        PUSH(arena, config->excluded, read_pattern(*item));
    Bindings dims = read_dims(json_member(top, "dims"));
    if (dims.count)
        PUSH(arena, config->overrides, (Override){.dims = dims});
    JsonList overrides = json_items(json_member(top, "overrides"));
    EACH (item, overrides)
        PUSH(arena, config->overrides, read_override(*item));
}

static void read_values(Json top, Configuration *config) {
    config->strict = json_bool(json_member(top, "strict"), config->strict);
    config->quiet = json_bool(json_member(top, "quiet"), config->quiet);
    config->weights = json_bool(json_member(top, "weights"), config->weights);
    config->baseline = read_file_name(json_member(top, "baseline"), config->baseline);
    Json format = json_member(top, "format");
    config->format = json_text(format, config->format);
    if (format.item && config->format)
        json_choose(format, "format", config->format, words_of(top.file->arena, FINDING_FORMATS));
}

// NULL if there is none.
static const char *read_parent(Json at, Names files) {
    const char *parent = read_file_name(at, NULL);
    if (!parent)
        return NULL;
    if (access(parent, R_OK) != 0)
        json_mistake(at, "cannot read %s: %s", parent, strerror(errno));
    EACH (file, files)
        if (same_file(*file, parent))
            json_mistake(at, "this leads in a circle, back to %s", *file);
    return at.file->error ? NULL : parent;
}

Configuration read_configuration(Arena *arena, const char *path) {
    Configuration config = {0};
    JsonList tops = {0};
    while (path) {
        PUSH(arena, config.files, path);
        JsonFile *file = COPY_ARRAY(arena, JsonFile, (&(JsonFile){arena, path}), 1);
        Json top = json_open_file(file, (Bytes){0}, "config_version", KEYS);
        PUSH(arena, tops, top);
        path = read_parent(json_member(top, "extends"), config.files);
    }
    const char *mistake = NULL;
    for (size_t i = tops.count; i-- > 0;) {
        read_lists(tops.items[i], &config);
        read_values(tops.items[i], &config);
        const char *own = json_close_file(tops.items[i].file);
        mistake = mistake ? mistake : own;
    }
    if (mistake)
        usage_error("%s", mistake);
    return config;
}
