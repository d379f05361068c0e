#include "onnx/target/restrictions.h"

#include "onnx/check/constants.h"
#include "onnx/predicate/evaluate.h"

static const char *subject_text(Arena *arena, const Restriction *restriction, const Subject *subject) {
    static const char *const scopes[] = {[OF_CALLS] = "a call of a local function",
                                         [OF_CONSTANTS] = "a constant",
                                         [OF_INPUTS] = "an input",
                                         [OF_OUTPUTS] = "an output",
                                         [OF_DECLARATIONS] = "a declared shape",
                                         [OF_FAULTS] = "a faulty node in a subgraph"};
    const Node *node = subject->site && !subject->site->node->callee ? subject->site->node : NULL;
    const char *name = node ? qualified_name(arena, node->domain, node->op_type) : scopes[restriction->scope];
    const Expression *when = restriction->meaning ? NULL : restriction->when;
    return when ? text(arena, "%s where %.*s", name, (int)when->source.length, when->source.data) : name;
}

// `condition` is NULL for one that nothing meets.
static const char *sentence(Arena *arena, const Target *target, const Restriction *restriction, const Subject *subject,
                            const char *condition) {
    const char *what = subject_text(arena, restriction, subject), *verb = subject->site ? "run" : "take";
    if (restriction->otherwise == IS_WRONG)
        return text(arena, "%s gives wrong results for %s%s%s", target->name, what, condition ? " unless " : "",
                    condition ? condition : "");
    if (!condition)
        return text(arena, "%s does not %s %s", target->name, verb, what);
    return text(arena, "%s %ss %s only if %s", target->name, verb, what, condition);
}

static const char *or_update(Arena *arena, const char *help, const Release *later) {
    return later ? text(arena, "%s%supdate to %s, the first built-in target without this limit", help ? help : "",
                        help ? ", or " : "", later->name)
                 : help;
}

static const char *way_out(Arena *arena, const Target *target, const Restriction *restriction) {
    // Converting leaves alone what only falls back.
    if (restriction->otherwise == FALLS_BACK)
        return restriction->help;
    return or_update(arena, restriction->help ? restriction->help : conversion_help(arena, target),
                     restriction->lifted_in);
}

static TargetFault breach(const Target *target, const Restriction *restriction, const Subject *subject) {
    static const RuleId by_consequence[] = {RULE_TARGET_CONDITION, RULE_TARGET_WRONG_RESULT, RULE_TARGET_FALLBACK};
    Arena *arena = subject->analysis->arena;
    const Expression *require = restriction->require;
    const char *stated = require ? text_copy(subject->arena, require->source.data, require->source.length) : NULL;
    const char *cause =
        sentence(arena, target, restriction, subject, restriction->meaning ? restriction->meaning : stated);
    Names readings = {0};
    if (subject->value && restriction->scope != OF_CONSTANTS && restriction->scope != OF_FAULTS)
        PUSH(subject->arena, readings, text(subject->arena, "value is '%s'", subject->value->name));
    list_readings(subject, require ? require : restriction->when, &readings);
    const char *message =
        readings.count ? text(arena, "%s; here %s", cause, joined(subject->arena, readings, " and ")) : cause;
    return (TargetFault){by_consequence[restriction->otherwise],
                         message,
                         way_out(arena, target, restriction),
                         cause,
                         .advice = or_update(arena, restriction->help, restriction->lifted_in),
                         .is_mild = restriction->is_mild};
}

static void add_requirements(const Target *target, const Restriction *restriction, const Subject *subject, Claim claim,
                             TargetFaults *faults) {
    Arena *arena = subject->analysis->arena;
    Restriction bare = {restriction->scope, .otherwise = restriction->otherwise};
    EACH (need, claim.needs) {
        Condition plain = *need;
        if (simplify_condition(&plain) != MAYBE || !plain.count)
            continue;
        const char *message = sentence(arena, target, &bare, subject, condition_text(subject->arena, &plain));
        PUSH(arena, *faults,
             (TargetFault){RULE_TARGET_REQUIREMENT, message, "keep to such sizes; --dim NAME=N checks the one you use",
                           .requirement = COPY_ARRAY(arena, Condition, &plain, 1)});
    }
}

static void apply(const Target *target, const Restriction *restriction, Subject subject, TargetFaults *faults) {
    if (restriction->at_run && subject.site && is_untaken(subject.analysis, subject.site->node->graph))
        return;
    Arena scratch = ARENA_ON_STACK(4096);
    subject.arena = &scratch;
    Claim met = restriction->when ? claim_not(&scratch, claim_by(&subject, restriction->when)) : claim_of(false);
    if (met.truth != YES && restriction->require)
        met = claim_or(&scratch, met, claim_by(&subject, restriction->require));
    if (met.truth == NO)
        PUSH(subject.analysis->arena, *faults, breach(target, restriction, &subject));
    else if (restriction->otherwise != FALLS_BACK)
        add_requirements(target, restriction, &subject, met, faults);
    arena_free(&scratch);
}

static Restrictions deferred_for(Deferred *deferred, const char *name) {
    TableEntry *entry = table_entry_copying(deferred->arena, &deferred->by_operator, name, strlen(name));
    if (!entry->value) {
        Restrictions read = deferred->read(deferred, name);
        entry->value = COPY_ARRAY(deferred->arena, Restrictions, &read, 1);
    }
    return *(Restrictions *)entry->value;
}

void judge_by_conditions(const Target *target, const Site *s, int64_t opset, TargetFaults *faults) {
    const Node *node = s->node;
    Restrictions general = target->restrictions[node->callee ? OF_CALLS : OF_NODES];
    if (!general.count && !target->restrictions_by_operator.count && !target->deferred)
        return;
    Arena scratch = ARENA_ON_STACK(256);
    const char *name = qualified_name(&scratch, node->domain, node->op_type);
    const Restrictions *own = node->callee ? NULL : table_get(&target->restrictions_by_operator, name);
    Subject subject = {NULL, s->analysis, s, opset};
    Restrictions deferred =
        target->deferred && !node->callee ? deferred_for(target->deferred, name) : (Restrictions){0};
    EACH (each, deferred)
        apply(target, *each, subject, faults);
    for (size_t i = 0; own && i < own->count; i++)
        apply(target, own->items[i], subject, faults);
    // What a constant holds is judged as a value.
    EACH (each, general)
        if (!has_trait(s->op, TRAIT_BIT(TRAIT_CONSTANT_LIKE)) && !table_get(&(*each)->exempt, name))
            apply(target, *each, subject, faults);
    arena_free(&scratch);
}

void judge_value(const Target *target, Analysis *analysis, Scope scope, const Value *value, TargetFaults *faults) {
    EACH (each, target->restrictions[scope])
        apply(target, *each, (Subject){NULL, analysis, .value = value}, faults);
}
