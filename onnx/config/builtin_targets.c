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

static const char *read_parts(Registry *registry, const Release *release, bool with_cpu, Target *target) {
    OperatorNames names = registry ? known_operator_names(target->arena, registry) : (OperatorNames){0};
    const char *mistake = NULL;
    for (const File *it = files; it < files + COUNT(files) && !mistake; it++) {
        if (!starts_with(it->name, PARTS) || (!with_cpu && starts_with(it->name, CPU_PART)))
            continue;
        JsonFile file = {target->arena, it->name};
        Json top = json_open_file(&file, bytes_of(it->contents), "target_version", "description conditions");
        read_conditions(json_member(top, "conditions"), &names, release, target);
        mistake = json_close_file(&file);
    }
    return mistake;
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
            read_parts(NULL, release, true, target = release_target(arena, release));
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
    if (fallback->release)
        read_parts(NULL, fallback->release, false, target);
    return target;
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
        mistake = mistake ? mistake : read_parts(registry, release, true, release_target(arena, release));
    for (const File *it = files; it < files + COUNT(files) && !mistake; it++)
        if (!starts_with(it->name, PARTS))
            mistake = read_builtin_file(arena, registry, it->name, bytes_of(it->contents), &target);
    return mistake;
}
