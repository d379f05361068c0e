#include "onnx/target/target.h"

Target *release_target(Arena *arena, const Release *release) {
    Target *target = NEW(arena, Target);
    *target = (Target){release->name,
                       release->name,
                       arena,
                       release->ir_version,
                       .release = release,
                       .is_builtin = true,
                       .measured_on = release->measured_on};
    for (const Opset *limit = release->highest; limit->domain; limit++)
        PUSH(arena, target->opsets, (OpsetRange){limit->domain, 1, limit->version});
    return target;
}

OpsetRange *opset_range(const Target *target, const char *domain) {
    EACH (range, target->opsets)
        if (same_text(range->domain, domain))
            return range;
    return NULL;
}

ElementSet target_dtypes(const Target *target) {
    ElementSet common = 0;
    EACH (profile, target->profiles)
        if (profile->dtypes)
            common = common ? common & profile->dtypes : profile->dtypes;
    return common;
}

void add_restriction(Target *target, const char *operator_, const Restriction *restriction) {
    Restrictions *list = &target->restrictions[restriction->scope];
    if (operator_) {
        void **slot = table_slot(target->arena, &target->restrictions_by_operator, operator_);
        list = *slot = *slot ? *slot : NEW(target->arena, Restrictions);
    }
    PUSH(target->arena, *list, restriction);
}

const char *conversion_help(Arena *arena, const Target *target) {
    return text(arena, "try 'onnxvet convert --target %s'", target->source);
}

const char *without_target_name(const char *name, const char *message) {
    size_t subject = strlen(name) + strlen(" ");
    // A message may have been cut short within a very long name.
    return subject <= MAX_MESSAGE_BYTES ? message + subject : message;
}
