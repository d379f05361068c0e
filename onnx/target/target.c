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

OpsetRange *opset_range(const Target *target, const char *domain) {
    EACH (range, target->opsets)
        if (same_text(range->domain, domain))
            return range;
    return NULL;
}
