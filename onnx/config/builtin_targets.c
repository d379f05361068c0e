#include "onnx/config/builtin_targets.h"

#include "onnx/config/files.h"

// The conditions of ONNX Runtime's releases lie in this folder. Those in CPU_PART hold for that provider alone.
#define PARTS "onnxruntime/"
#define CPU_PART PARTS "cpu"

typedef struct {
    const char *name, *contents;
} File;

static const File files[] = {
#include "targets.inc"
};

static Json open_part(JsonFile *file, const File *part) {
    return json_member(json_open_file(file, bytes_of(part->contents), "target_version", "description conditions"),
                       "conditions");
}

static const char *verify_parts(Registry *registry, const Release *release) {
    OperatorNames names = known_operator_names(&registry->arena, registry);
    Target *target = release_target(&registry->arena, release);
    const char *mistake = NULL;
    for (const File *it = files; it < files + COUNT(files) && !mistake; it++) {
        if (!starts_with(it->name, PARTS))
            continue;
        JsonFile file = {target->arena, it->name};
        read_conditions(open_part(&file, it), &names, release, target);
        mistake = json_close_file(&file);
    }
    return mistake;
}

// The parts' conditions for an operator, or with "" those that name none. The parts are parsed once for all releases.
static JsonList entries_for(const char *name) {
    static Arena arena;
    static Table by_operator;
    bool is_parsed = by_operator.count;
    for (const File *it = files; it < files + COUNT(files) && !is_parsed; it++) {
        if (!starts_with(it->name, PARTS))
            continue;
        JsonList entries = json_items(open_part(COPY_ARRAY(&arena, JsonFile, (&(JsonFile){&arena, it->name}), 1), it));
        EACH (entry, entries) {
            const cJSON *operators = cJSON_GetObjectItemCaseSensitive(entry->item, "operators");
            const cJSON *next = operators ? operators->child : NULL;
            do {
                void **slot = table_slot(&arena, &by_operator, next ? next->valuestring : "");
                JsonList *list = *slot = *slot ? *slot : NEW(&arena, JsonList);
                PUSH(&arena, *list, *entry);
            } while (next && (next = next->next));
        }
    }
    const JsonList *found = table_get(&by_operator, name);
    return found ? *found : (JsonList){0};
}

static void read_entries(const Deferred *deferred, const char *name, Target *into) {
    JsonList entries = entries_for(name);
    EACH (entry, entries) {
        JsonFile file = {deferred->arena, entry->file->path};
        if (deferred->with_cpu || !starts_with(file.path, CPU_PART))
            read_condition((Json){&file, entry->item, ""}, &(OperatorNames){0}, deferred->release, into);
    }
}

static Restrictions read_for_operator(const Deferred *deferred, const char *name) {
    Target read = {.arena = deferred->arena};
    read_entries(deferred, name, &read);
    const Restrictions *found = table_get(&read.restrictions_by_operator, name);
    return found ? *found : (Restrictions){0};
}

static Target *with_parts(Target *target, const Release *release, bool with_cpu) {
    target->deferred = NEW(target->arena, Deferred);
    *target->deferred = (Deferred){target->arena, release, with_cpu, read_for_operator};
    read_entries(target->deferred, "", target);
    return target;
}

Names builtin_target_names(Arena *arena) {
    Names names = {0};
    EACH (release, releases)
        PUSH(arena, names, release->name);
    for (const File *it = files; it < files + COUNT(files); it++)
        if (!starts_with(it->name, PARTS))
            PUSH(arena, names, it->name);
    return names;
}

const char *runtime_of(Arena *arena, const char *name) {
    return text_copy(arena, name, (size_t)(strrchr(name, '-') - name));
}

const char *builtin_target_named(Arena *arena, const char *name) {
    Names names = builtin_target_names(arena);
    const char *newest = NULL;
    EACH (each, names)
        if ((same_text(*each, name) || same_text(runtime_of(arena, *each), name)) &&
            (!newest || strverscmp(*each, newest) > 0))
            newest = *each;
    return newest;
}

// verify_builtin_targets, which the tests run, has shown that there is no mistake to tell.
Target *builtin_target(Arena *arena, const char *name) {
    Target *target = NULL;
    name = builtin_target_named(arena, name);
    EACH (release, releases)
        if (release->name == name)
            target = with_parts(release_target(arena, release), release, true);
    for (const File *it = files; it < files + COUNT(files); it++)
        if (it->name == name)
            read_builtin_file(arena, NULL, name, bytes_of(it->contents), &target);
    return target;
}

Target *provider_over(Target *fallback) {
    Target *target = NEW(fallback->arena, Target);
    *target = (Target){fallback->name, fallback->source, fallback->arena, fallback->ir_version, .fallback = fallback};
    EACH (range, fallback->opsets)
        PUSH(target->arena, target->opsets, *range);
    return fallback->release ? with_parts(target, fallback->release, false) : target;
}

const char *builtin_target_advice(Arena *arena, const char *name) {
    // By spelling, 1.28 is nearest to 1.18, so a guess needs the number of the target that it names.
    const char *number = name + strcspn(name, DIGITS);
    Names names = builtin_target_names(arena), runtimes = {0}, siblings = {0}, numbered = {0};
    EACH (each, names) {
        const char *runtime = runtime_of(arena, *each), *own = *each + strlen(runtime) + 1;
        if (same_text(number, own) || starts_with(number, text(arena, "%s.", own)))
            PUSH(arena, numbered, *each);
        if (*number && same_text(text_copy(arena, name, (size_t)(number - name)), text(arena, "%s-", runtime)))
            PUSH(arena, siblings, *each);
        if (!runtimes.count || !same_text(runtimes.items[runtimes.count - 1], runtime))
            PUSH(arena, runtimes, runtime);
    }
    const char *meant = nearest_name(name, *number ? numbered : runtimes);
    meant = meant || siblings.count || !numbered.count ? meant : numbered.items[0];
    return meant ? text(arena, "did you mean %s?", meant)
                 : text(arena, "use %s", joined(arena, siblings.count ? siblings : runtimes, " or "));
}

const char *verify_builtin_targets(Registry *registry) {
    Arena *arena = &registry->arena;
    const char *mistake = NULL;
    Target *target;
    EACH (release, releases)
        mistake = mistake ? mistake : verify_parts(registry, release);
    for (const File *it = files; it < files + COUNT(files) && !mistake; it++)
        if (!starts_with(it->name, PARTS))
            mistake = read_builtin_file(arena, registry, it->name, bytes_of(it->contents), &target);
    return mistake;
}
