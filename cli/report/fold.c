#include "cli/report/fold.h"

enum { NEVER_FOLDED = 5, FEWEST_EXAMPLES = 3, MOST_EXAMPLES = 8, NAMED_OPERATORS = 6 };

// The positions of the findings that have one rule and one severity.
typedef LIST(size_t) Kind;

// Different operators are likely to have different causes, so each gets an example before any gets a second.
static void choose_examples(Job *job, Kind kind, FindingFold *folds) {
    Table operators = {0};
    size_t shown = 0;
    EACH (position, kind) {
        const char *op_type = job->findings.list.items[*position].location.op_type;
        bool is_example =
            shown < MOST_EXAMPLES && op_type && table_mark(&job->arena, &operators, op_type, strlen(op_type));
        folds[*position].is_hidden = !is_example;
        shown += is_example;
    }
    for (size_t i = 0; shown < FEWEST_EXAMPLES; i++) {
        shown += folds[kind.items[i]].is_hidden;
        folds[kind.items[i]].is_hidden = false;
    }
}

static const char *operators_text(Arena *arena, const Table *counts) {
    Names names = {0};
    for (size_t i = 0; i < counts->count && i < NAMED_OPERATORS; i++)
        PUSH(arena, names,
             text(arena, "%s x%zu", (const char *)counts->entries[i].key, *(size_t *)counts->entries[i].value));
    return names.count
               ? text(arena, ", at %s%s", joined(arena, names, ", "), counts->count > names.count ? " and others" : "")
               : "";
}

static void count_rest(Job *job, Kind kind, FindingFold *folds) {
    Arena *arena = &job->arena;
    Table counts = {0};
    size_t hidden = 0, last_shown = 0;
    EACH (position, kind) {
        const char *op_type = job->findings.list.items[*position].location.op_type;
        hidden += folds[*position].is_hidden;
        if (!folds[*position].is_hidden)
            last_shown = *position;
        else if (op_type) {
            size_t **count = (size_t **)table_slot(arena, &counts, op_type);
            *count = *count ? *count : NEW(arena, size_t);
            ++**count;
        }
    }
    const char *noun = text(arena, "more %s", severity_name(finding_severity(&job->findings.list.items[last_shown])));
    if (hidden)
        folds[last_shown].rest =
            text(arena, "%s like this%s", counted(arena, hidden, noun), operators_text(arena, &counts));
}

FindingFold *fold_findings(Job *job, const Options *options) {
    Arena *arena = &job->arena;
    size_t count = job->findings.list.count, kind_count = (size_t)RULE_COUNT * SEVERITY_COUNT;
    FindingFold *folds = NEW_ARRAY(arena, FindingFold, count);
    if (count <= NEVER_FOLDED || options->all || options->values)
        return folds;
    Kind *kinds = NEW_ARRAY(arena, Kind, kind_count);
    for (size_t i = 0; i < count; i++) {
        const Finding *finding = &job->findings.list.items[i];
        if (!finding->known)
            PUSH(arena, kinds[finding->rule * SEVERITY_COUNT + finding_severity(finding)], i);
    }
    for (size_t i = 0; i < kind_count; i++)
        if (kinds[i].count > NEVER_FOLDED) {
            choose_examples(job, kinds[i], folds);
            count_rest(job, kinds[i], folds);
        }
    return folds;
}
