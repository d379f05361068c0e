#include "onnx/check/require.h"
#include "onnx/check/bounds.h"
#include "onnx/proto/metadata.h"

typedef struct {
    Truth truth;
    Condition simplified;
    Implied implied;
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
        Verdict verdict = {truth, condition};
        if (truth == MAYBE)
            verdict.implied = implied_bounds(checker->arena, &condition);
        entry->value = COPY_ARRAY(checker->arena, Verdict, &verdict, 1);
    }
    return entry->value;
}

static bool is_symbolic(const Condition *condition) {
    for (size_t i = 0; i < condition->count; i++)
        if (!dim_is_constant(condition->any[i].left) || !dim_is_constant(condition->any[i].right))
            return true;
    return false;
}

static void require(Checker *checker, Condition condition, const Node *node) {
    TableEntry *entry = condition_entry(checker->arena, &checker->required, &condition);
    if (!entry->value)
        PUSH(checker->arena, checker->analysis->requirements, (Requirement){condition, node});
    entry->value = checker;
}

static void require_bound(Checker *checker, Bound bound, const Node *node) {
    require(checker, ANY_OF({bound.symbol, AT_LEAST, dim_of(bound.least)}), node);
}

bool demand_any(Site *s, Condition condition) {
    Checker *checker = s->checker;
    if (!checker || !is_symbolic(&condition))
        return simplify_condition(&condition) != NO;
    Verdict *verdict = verdict_on(checker, condition);
    if (verdict->truth != MAYBE || verdict->recorded || !verdict->simplified.count || s->failed || checker->quiet)
        return verdict->truth != NO;
    raise_bounds(s, verdict->implied);
    if (checker->reach != RUNS)
        return true;
    verdict->recorded = true;
    if (!verdict->implied.suffice)
        require(checker, verdict->simplified, s->node);
    else
        EACH (bound, verdict->implied.bounds)
            require_bound(checker, *bound, s->node);
    return true;
}

void note_index_use(Site *s, size_t index, Dim size) {
    const Fact *fact = input_fact(s, index);
    if (s->checker && !s->checker->quiet && has_input(s, index) && !fact->contents && !fact->tensor)
        PUSH(s->analysis->arena, s->analysis->index_uses, (IndexUse){s->node->inputs.items[index], size});
}

void require_bounds(Checker *checker) {
    const Table *known = &checker->bounds->known;
    for (size_t i = 0; i < known->count; i++) {
        const KnownBound *each = known->entries[i].value;
        if (!each->scope)
            require_bound(checker, each->bound, each->node);
    }
}

// Rewrites a condition for the sizes that a symbol's lower bound leaves. Tells whether it then always holds.
static bool holds_above(Comparison bound, Condition *condition) {
    if (bound.relation != AT_LEAST || !dim_symbol_name(bound.left) || !dim_is_constant(bound.right))
        return false;
    Condition plain = *condition;
    bool changed = false;
    for (size_t i = 0; i < plain.count; i++) {
        Comparison was = plain.any[i];
        plain.any[i].left = dim_given_bound(was.left, bound.left, bound.right);
        plain.any[i].right = dim_given_bound(was.right, bound.left, bound.right);
        changed |= !dim_same(was.left, plain.any[i].left) || !dim_same(was.right, plain.any[i].right);
    }
    Truth truth = changed ? simplify_condition(&plain) : MAYBE;
    if (truth == MAYBE && plain.count)
        *condition = plain;
    return truth == YES;
}

// Whether a condition holds wherever a fact does, or fails there. If neither, it is narrowed to what the fact leaves.
static Truth narrow(Comparison fact, Condition *condition) {
    Condition narrowed = {0};
    for (size_t i = 0; i < condition->count; i++) {
        Truth truth = comparison_given(fact, condition->any[i]);
        if (truth == YES)
            return YES;
        if (truth == MAYBE)
            narrowed.any[narrowed.count++] = condition->any[i];
    }
    if (!narrowed.count)
        return NO;
    *condition = narrowed;
    return holds_above(fact, condition) ? YES : MAYBE;
}

// Only a warning: runtimes do not make the inputs that share a symbol agree on its size.
static void report_conflict(Checker *checker, const Requirement *earlier, const Requirement *later) {
    Arena *arena = checker->arena;
    findings_add(
        checker->findings,
        (Finding){.rule = RULE_SHAPE_MISMATCH,
                  .unproven = true,
                  .message = text(arena, "no input size fits: %s needs %s, but %s needs %s", later->node->op_type,
                                  condition_text(arena, &later->condition), node_label(arena, earlier->node),
                                  condition_text(arena, &earlier->condition)),
                  .help = "change one of the two; if a symbol stands for several sizes, give each a name",
                  .location = node_location(arena, later->node)});
}

void prune_requirements(Checker *checker) {
    Requirement *all = checker->analysis->requirements.items;
    size_t count = checker->analysis->requirements.count, kept = 0;
    bool conflicted = false;
    // Going backwards keeps the earlier of two equivalent requirements. A dropped one is left empty.
    for (size_t i = count <= MAX_COMPARED_REQUIREMENTS ? count : 0; i-- > 0;) {
        Condition *condition = &all[i].condition;
        condition->count = holds_by_cases(condition) || is_about_empty_inputs(condition) ? 0 : condition->count;
        for (size_t j = 0; j < count && condition->count; j++) {
            Truth truth = i != j && all[j].condition.count == 1 ? narrow(all[j].condition.any[0], condition) : MAYBE;
            if (truth == YES)
                condition->count = 0;
            if (truth == NO && !conflicted)
                report_conflict(checker, &all[i < j ? i : j], &all[i < j ? j : i]);
            conflicted |= truth == NO;
        }
    }
    for (size_t i = 0; i < count; i++)
        if (all[i].condition.count)
            all[kept++] = all[i];
    checker->analysis->requirements.count = kept;
}
