#include "onnx/target/target.h"

Target *builtin_target(Arena *arena, const char *name) {
    EACH (release, releases) {
        if (!same_text(release->name, name))
            continue;
        Target *target = NEW(arena, Target);
        *target = (Target){release->name, release->name, arena, release->ir_version, .release = release};
        for (const Opset *limit = release->highest; limit->domain; limit++)
            PUSH(arena, target->opsets, (OpsetRange){limit->domain, 1, limit->version});
        return target;
    }
    return NULL;
}

Names builtin_target_names(Arena *arena) {
    Names names = {0};
    EACH (release, releases)
        PUSH(arena, names, release->name);
    return names;
}

const char *builtin_target_advice(Arena *arena, const char *name) {
    // By spelling, 1.25 is nearest to 1.15, so only a name that has a release's number gets a guess.
    const char *number = name + strcspn(name, DIGITS);
    EACH (release, releases) {
        const char *own = release->name + strcspn(release->name, DIGITS);
        if (same_text(number, own) || starts_with(number, text(arena, "%s.", own)))
            return text(arena, "did you mean %s?", release->name);
    }
    return text(arena, "use %s", joined(arena, builtin_target_names(arena), " or "));
}

OpsetRange *opset_range(const Target *target, const char *domain) {
    EACH (range, target->opsets)
        if (same_text(range->domain, domain))
            return range;
    return NULL;
}
