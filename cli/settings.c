#include "cli/settings.h"
#include "onnx/config/builtin_targets.h"

#include "mapping/mapping.h"
#include "onnx/base/path.h"
#include "onnx/config/files.h"

#include <fnmatch.h>
#include <sys/stat.h>
#include <unistd.h>

enum { USUAL_PATH = 512 };

typedef struct {
    Names select, ignore, targets, ops;
} Lists;

// A rule's name, or a prefix that ends at a slash: "shape" and "shape/" are the same.
static bool selects(const char *selector, const char *rule) {
    size_t length = strlen(selector);
    return length && starts_with(rule, selector) &&
           (!rule[length] || rule[length] == '/' || selector[length - 1] == '/');
}

static Names selectors(Arena *arena) {
    Names names = {0};
    for (RuleId rule = 0; rule < RULE_COUNT; rule++) {
        int length = (int)strcspn(rules[rule].name, "/");
        PUSH(arena, names, rules[rule].name);
        PUSH(arena, names, text(arena, "%.*s", length, rules[rule].name));
        PUSH(arena, names, text(arena, "%.*s/", length, rules[rule].name));
    }
    return names;
}

// NULL if it is a selector.
static const char *selector_mistake(Arena *arena, const char *word) {
    Names names = selectors(arena), meant = {0};
    EACH (name, names) {
        if (same_text(*name, word))
            return NULL;
        if (*word && ends_with(*name, text(arena, "/%s", word)))
            PUSH(arena, meant, *name);
    }
    const char *guess = meant.count ? joined(arena, meant, " or ") : nearest_name(word, names);
    return text(arena, "no rule '%s'; %s", word,
                guess ? text(arena, "did you mean %s?", guess) : "'onnxvet explain' lists them");
}

static Names read_selectors(Json list) {
    JsonList items = json_items(list);
    EACH (item, items) {
        const char *mistake = selector_mistake(list.file->arena, json_text(*item, ""));
        if (mistake)
            json_mistake(*item, "there is %s", mistake);
    }
    return json_texts(list);
}

static void add_flag_selectors(Arena *arena, Names arguments, Names *names) {
    EACH (argument, arguments)
        for (const char *rest = *argument; *rest; rest += strspn(rest, ", ")) {
            const char *name = text_copy(arena, rest, strcspn(rest, ", ")), *mistake = selector_mistake(arena, name);
            if (mistake)
                usage_error("%s", mistake);
            PUSH(arena, *names, name);
            rest += strlen(name);
        }
}

// The longest selector that fits a rule decides. In a tie, ignoring wins.
static size_t best_fit(Names names, const char *rule) {
    size_t longest = 0;
    EACH (name, names) {
        size_t length = strlen(*name) - ends_with(*name, "/");
        longest = selects(*name, rule) && length > longest ? length : longest;
    }
    return longest;
}

static void choose_rules(Settings *settings, const Lists *lists) {
    for (RuleId rule = 0; rule < RULE_COUNT; rule++) {
        size_t selected = best_fit(lists->select, rules[rule].name),
               ignored = best_fit(lists->ignore, rules[rule].name);
        settings->ignored[rule] =
            !rules[rule].always_told && (ignored ? ignored >= selected : lists->select.count && !selected);
    }
}

static bool names_a_file(const char *target) {
    return strchr(target, '/') || ends_with(target, ".json");
}

// It may have been typed on Windows.
static const char *read_path(Json at) {
    char *path = (char *)json_name(at, "");
    for (char *sign = path; (sign = strchr(sign, '\\'));)
        *sign = '/';
    return path;
}

static Names read_patterns(Json list) {
    JsonList items = json_items(list);
    Names patterns = {0};
    EACH (item, items) {
        const char *pattern = read_path(*item);
        PUSH(list.file->arena, patterns,
             text_copy(list.file->arena, pattern, strlen(pattern) - ends_with(pattern, "/")));
    }
    return patterns;
}

static Names read_paths(Json list, bool may_be_built_in) {
    Arena *arena = list.file->arena;
    JsonList items = json_items(list);
    Names paths = {0};
    EACH (item, items) {
        const char *path = read_path(*item);
        bool built_in = may_be_built_in && !names_a_file(path);
        if (built_in)
            json_builtin_target(*item);
        PUSH(arena, paths,
             built_in || *path == '/' ? path : text(arena, "%s/%s", folder_of(arena, list.file->path), path));
    }
    return paths;
}

static void read_config(Arena *arena, const char *path, Settings *settings, Lists *lists) {
    JsonFile file = {arena, path};
    Json top =
        json_open_file(&file, (Bytes){0}, "config_version", "select ignore strict quiet format targets ops exclude");
    *lists = (Lists){read_selectors(json_member(top, "select")), read_selectors(json_member(top, "ignore")),
                     read_paths(json_member(top, "targets"), true), read_paths(json_member(top, "ops"), false)};
    settings->strict = json_bool(json_member(top, "strict"), false);
    settings->quiet = json_bool(json_member(top, "quiet"), false);
    settings->format = json_text(json_member(top, "format"), NULL);
    if (settings->format)
        json_choose(json_member(top, "format"), "format", settings->format, words_of(arena, FINDING_FORMATS));
    settings->excluded = read_patterns(json_member(top, "exclude"));
    if (json_close_file(&file))
        usage_error("%s", file.error);
}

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
    Lists lists = {0};
    if (config) {
        enter_settings(cache->ledger, config, "the configuration");
        read_config(arena, config, settings, &lists);
        settings->folder = folder_of(arena, absolute_path(cache, config));
    }
    settings->strict |= options->strict;
    settings->quiet |= options->quiet;
    settings->weights |= options->weights;
    lists.select.count = options->select.count ? 0 : lists.select.count;
    add_flag_selectors(arena, options->select, &lists.select);
    add_flag_selectors(arena, options->ignore, &lists.ignore);
    choose_rules(settings, &lists);
    EACH (path, options->ops)
        PUSH(arena, lists.ops, *path);
    EACH (path, lists.ops)
        enter_settings(cache->ledger, *path, "a file of operators");
    load_operators(&settings->registry, lists.ops);
    // Only `check` and `targets` use a configuration's targets: they do not say what to convert for.
    Names targets =
        options->targets.count || !(options->command->bit & (CHECK | TARGETS)) ? options->targets : lists.targets;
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

bool is_excluded(SettingsCache *cache, const char *path) {
    const Settings *settings = settings_for(cache, path);
    const char *relative = settings->excluded.count ? path_below(absolute_path(cache, path), settings->folder) : NULL;
    if (!relative)
        return false;
    EACH (pattern, settings->excluded)
        if (fits(*pattern, relative))
            return true;
    return false;
}

void settings_free(SettingsCache *cache) {
    EACH (settings, cache->all)
        registry_free(&(*settings)->registry);
}
