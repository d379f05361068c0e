#include "cli/settings.h"

#include "cli/selectors.h"
#include "mapping/mapping.h"
#include "onnx/base/path.h"
#include "onnx/config/builtin_targets.h"
#include "onnx/config/files.h"

#include <fnmatch.h>
#include <sys/stat.h>
#include <unistd.h>

enum { USUAL_PATH = 512 };

static Target *load_target(Registry *registry, const char *name) {
    Target *target = builtin_target(&registry->arena, name);
    if (!target && !names_a_file(name) && access(name, F_OK) != 0)
        usage_error("no built-in target '%s'; %s", name, builtin_target_advice(&registry->arena, name));
    const char *mistake = target ? NULL : read_target_file(registry, name, (Bytes){0}, &target);
    if (mistake)
        usage_error("%s", mistake);
    return target;
}

static bool is_repeated(Names names, size_t index) {
    for (size_t i = 0; i < index; i++)
        if (same_text(names.items[i], names.items[index]) || same_file(names.items[i], names.items[index]))
            return true;
    return false;
}

static void load_operators(Registry *registry, Names paths) {
    for (size_t i = 0; i < paths.count; i++) {
        const char *mistake = is_repeated(paths, i) ? NULL : read_operator_file(registry, paths.items[i], (Bytes){0});
        if (mistake)
            usage_error("%s", mistake);
    }
}

// Whether a part is empty, "." or "..".
static bool has_roundabout_part(const char *path) {
    while ((path = strchr(path, '/'))) {
        path++;
        const char *past_dots = path + (path[0] == '.') + (path[0] == '.' && path[1] == '.');
        if (*past_dots == '/' || !*past_dots)
            return true;
    }
    return false;
}

static const char *absolute_path(SettingsCache *cache, const char *path) {
    Arena *arena = cache->arena;
    if (!cache->working_folder)
        cache->working_folder = resolved_path(arena, ".");
    const char *whole =
        *path == '/' || !cache->working_folder ? path : text(arena, "%s/%s", cache->working_folder, path);
    // Resolving costs a system call for each part, so it is spent only where it is needed.
    const char *resolved = has_roundabout_part(whole) ? resolved_path(arena, whole) : NULL;
    return resolved ? resolved : whole;
}

// `config` is NULL for the flags alone.
static Settings *load_settings(SettingsCache *cache, const char *config) {
    Arena *arena = cache->arena;
    const Options *options = cache->options;
    Settings *settings = NEW(arena, Settings);
    settings->registry = builtin_registry();
    PUSH(arena, cache->all, settings);
    Configuration stated = config ? read_configuration(arena, config) : (Configuration){0};
    EACH (path, stated.files)
        enter_settings(cache->ledger, *path, "the configuration");
    settings->strict = stated.strict || options->strict;
    settings->quiet = stated.quiet || options->quiet;
    settings->weights = stated.weights || options->weights;
    settings->folder = config ? folder_of(arena, config) : NULL;
    settings->format = stated.format;
    settings->excluded = stated.excluded;
    settings->overrides = stated.overrides;
    const char *baseline = options->baseline ? options->baseline : stated.baseline;
    if (baseline && options->command->bit == CHECK && !same_text(baseline, NULL_DEVICE))
        settings->baseline = baseline;
    stated.select.count = options->select.count ? 0 : stated.select.count;
    add_flag_selectors(arena, options->select, &stated.select);
    add_flag_selectors(arena, options->ignore, &stated.ignore);
    choose_rules(stated.select, stated.ignore, settings->ignored);
    EACH (path, options->ops)
        PUSH(arena, stated.ops, *path);
    EACH (path, stated.ops)
        enter_settings(cache->ledger, *path, "a file of operators");
    load_operators(&settings->registry, stated.ops);
    // Only `check` and `targets` use a configuration's targets: they do not say what to convert for.
    Names targets =
        options->targets.count || !(options->command->bit & (CHECK | TARGETS)) ? options->targets : stated.targets;
    EACH (path, targets)
        enter_settings(cache->ledger, *path, "a target file");
    for (size_t i = 0; i < targets.count; i++)
        if (!is_repeated(targets, i))
            PUSH(arena, settings->targets, load_target(&settings->registry, targets.items[i]));
    return settings;
}

static Settings *plain_settings(SettingsCache *cache) {
    return cache->plain ? cache->plain : (cache->plain = load_settings(cache, cache->options->config));
}

// The path relative to the working folder, if it lies within it.
static const char *shortened(const SettingsCache *cache, const char *path) {
    const char *relative = path_below(path, cache->working_folder);
    return relative ? relative : path;
}

// The folder of a path. For the root, it is empty.
static Bytes up_to_last_slash(Bytes path) {
    while (path.length && path.data[--path.length] != '/')
        continue;
    return path;
}

static Settings *settings_in(SettingsCache *cache, Bytes folder) {
    Settings *settings = table_find(&cache->by_folder, folder.data, folder.length);
    if (settings)
        return settings;
    Arena scratch = ARENA_ON_STACK(USUAL_PATH);
    Buffer config = {.arena = &scratch};
    append_bytes(&config, folder.data, folder.length);
    append_string(&config, "/" CONFIG_NAME);
    struct stat status;
    if (stat(config.data, &status) == 0 && S_ISREG(status.st_mode))
        settings = load_settings(cache, shortened(cache, text_copy(cache->arena, config.data, config.length)));
    else
        settings = folder.length ? settings_in(cache, up_to_last_slash(folder)) : plain_settings(cache);
    arena_free(&scratch);
    return table_entry_copying(cache->arena, &cache->by_folder, folder.data, folder.length)->value = settings;
}

Settings *settings_for(SettingsCache *cache, const char *path) {
    if (cache->options->config || cache->options->no_config)
        return plain_settings(cache);
    const char *whole = absolute_path(cache, path ? path : CONFIG_NAME);
    return settings_in(cache, up_to_last_slash((Bytes){strlen(whole), whole}));
}

// The forms of .gitignore. Here * fits a slash too, so **/ need only fit no folder at all.
static bool fits(const char *pattern, const char *relative) {
    if (starts_with(pattern, "/") || starts_with(pattern, "./"))
        return fnmatch(strchr(pattern, '/') + 1, relative, 0) == 0;
    return fnmatch(pattern, relative, 0) == 0 || fnmatch(pattern, file_name_of(relative), 0) == 0 ||
           (starts_with(pattern, "**/") && fnmatch(pattern + strlen("**/"), relative, 0) == 0);
}

// The path from a pattern's folder, or NULL if it lies elsewhere.
static const char *relative_to(SettingsCache *cache, const char *folder, const char *path, bool follows_links) {
    void **resolved = table_slot(cache->arena, &cache->pattern_folders, folder);
    *resolved = *resolved ? *resolved : (void *)absolute_path(cache, folder);
    const char *relative = path_below(absolute_path(cache, path), *resolved);
    if (relative || !follows_links)
        return relative;
    relative = path_from(cache->arena, resolved_path(cache->arena, folder), path);
    return *relative == '/' ? NULL : relative;
}

// A file's own patterns go by the path as it is written. A parent's folder is resolved, so the path must be too.
bool is_excluded(SettingsCache *cache, const char *path) {
    const Settings *settings = settings_for(cache, path);
    const char *folder = NULL, *relative = NULL;
    EACH (pattern, settings->excluded) {
        if (!folder || !same_text(folder, pattern->folder))
            relative = relative_to(cache, pattern->folder, path, !same_text(pattern->folder, settings->folder));
        folder = pattern->folder;
        if (relative && fits(pattern->text, relative))
            return true;
    }
    return false;
}

bool is_among(SettingsCache *cache, PathPatterns patterns, const char *path) {
    Arena scratch = ARENA_ON_STACK(USUAL_PATH);
    bool found = false;
    EACH (pattern, patterns) {
        const char *relative = relative_to(cache, pattern->folder, path, true);
        found |= !strchr(pattern->text, '/') && fits(pattern->text, file_name_of(path));
        for (; relative && !found && !same_text(relative, "."); relative = folder_of(&scratch, relative))
            found = fits(pattern->text, relative);
    }
    arena_free(&scratch);
    return found;
}

void settings_free(SettingsCache *cache) {
    EACH (settings, cache->all)
        registry_free(&(*settings)->registry);
}
