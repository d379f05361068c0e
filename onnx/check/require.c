// Collecting what nodes demand of the symbols.
#include "onnx/check/checker.h"

// Comparing all pairs of requirements is quadratic. Real models have a few dozen.
enum { MAX_COMPARED = 300 };

typedef struct {
    Truth truth;
    Condition simplified;
    bool recorded;
} Verdict;

static TableEntry *condition_entry(Arena *arena, Table *table, const Condition *condition) {
    Dim key[3 * MAX_ALTERNATIVES];
    for (size_t i = 0; i < condition->count; i++) {
        key[3 * i] = condition->any[i].left;
        key[3 * i + 1] = dim_of(condition->any[i].relation);
        key[3 * i + 2] = condition->any[i].right;
    }
    return table_entry_copying(arena, table, key, 3 * condition->count * sizeof(Dim));
}

// Layer after layer demands the same, so each condition is simplified once.
static Verdict *verdict_on(Checker *checker, Condition condition) {
    TableEntry *entry = condition_entry(checker->arena, &checker->verdicts, &condition);
    if (!entry->value) {
        Truth truth = simplify_condition(&condition);
        entry->value = COPY_ARRAY(checker->arena, Verdict, (&(Verdict){truth, condition}), 1);
    }
    return entry->value;
}

static bool is_symbolic(const Condition *condition) {
    for (size_t i = 0; i < condition->count; i++)
        if (!dim_is_constant(condition->any[i].left) || !dim_is_constant(condition->any[i].right))
            return true;
    return false;
}

bool demand_any(Site *s, Condition condition) {
    Checker *checker = s->checker;
    if (!checker || !is_symbolic(&condition))
        return simplify_condition(&condition) != NO;
    Verdict *verdict = verdict_on(checker, condition);
    if (verdict->truth != MAYBE || verdict->recorded || !verdict->simplified.count || s->failed || checker->quiet ||
        checker->reach != RUNS)
        return verdict->truth != NO;
    verdict->recorded = true;
    TableEntry *entry = condition_entry(s->arena, &checker->required, &verdict->simplified);
    if (!entry->value)
        PUSH(s->arena, s->analysis->requirements, (Requirement){verdict->simplified, s->node});
    entry->value = verdict;
    return true;
}

// Narrows a condition to the alternatives that a fact leaves. Tells whether the fact implies it.
static bool follows_from(Comparison fact, Condition *condition) {
    Condition narrowed = {0};
    for (size_t i = 0; i < condition->count; i++) {
        Truth truth = comparison_given(fact, condition->any[i]);
        if (truth == YES)
            return true;
        if (truth == MAYBE)
            narrowed.any[narrowed.count++] = condition->any[i];
    }
    *condition = narrowed.count ? narrowed : *condition;
    return false;
}

void prune_requirements(Checker *checker) {
    Requirement *all = checker->analysis->requirements.items;
    size_t count = checker->analysis->requirements.count, kept = 0;
    // Backwards, so that of two that say the same the earlier node's stays. One that is dropped is left empty.
    for (size_t i = count <= MAX_COMPARED ? count : 0; i-- > 0;)
        for (size_t j = 0; j < count && all[i].condition.count; j++)
            if (i != j && all[j].condition.count == 1 && follows_from(all[j].condition.any[0], &all[i].condition))
                all[i].condition.count = 0;
    for (size_t i = 0; i < count; i++)
        if (all[i].condition.count)
            all[kept++] = all[i];
    checker->analysis->requirements.count = kept;
}
