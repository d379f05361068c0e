// Whether the new model's nodes refuse sizes that the old model takes.
#include "onnx/compare/pair.h"
#include "onnx/proto/metadata.h"

typedef struct {
    Pair *pair;
    size_t searches[2], trials[2];       // By the lowest size that is tried.
    LIST(const Requirement *) unsettled; // Those that no search or trial was left for.
} Review;

typedef enum { FAILS, GIVES_NOTHING, MAY_RUN, RUNS } Outcome;

static Conditions opposite(Arena *arena, const Condition *condition) {
    static const Relation negations[] = {[EQUAL] = NOT_EQUAL, [NOT_EQUAL] = EQUAL, [LESS] = AT_LEAST,
                                         [AT_MOST] = GREATER, [GREATER] = AT_MOST, [AT_LEAST] = LESS};
    Conditions all = {0};
    for (const Comparison *it = condition->any; it < condition->any + condition->count; it++)
        PUSH(arena, all, ANY_OF({it->left, negations[it->relation], it->right}));
    return all;
}

static bool has_open_size(const Analysis *analysis, Values values) {
    EACH (value, values)
        if (*value && !shape_is_static(fact_of(analysis, *value)->type.shape))
            return true;
    return false;
}

// Where a size or an operator is not known, or a subgraph may fail, a model can have the same demand unseen.
static bool hides_demands(const Analysis *trial, const Findings *findings) {
    EACH (finding, findings->list)
        if (finding->unproven)
            return true;
    EACH (graph, trial->model->graphs)
        EACH (node, (*graph)->nodes)
            if (has_open_size(trial, (*node)->inputs) || has_open_size(trial, (*node)->outputs))
                return true;
    return false;
}

static bool gives_empty_output(const Analysis *trial) {
    EACH (output, trial->model->graph->outputs)
        if (dim_is(shape_elements(fact_of(trial, *output)->type.shape), 0))
            return true;
    return false;
}

static Outcome outcome_at(const Pair *pair, const Analysis *analysis, const Sizes *sizes) {
    Findings findings = {0};
    const Analysis *trial = check_at(pair, analysis, sizes, &findings);
    Outcome outcome = !trial->is_sound                  ? FAILS
                      : gives_empty_output(trial)       ? GIVES_NOTHING
                      : hides_demands(trial, &findings) ? MAY_RUN
                                                        : RUNS;
    findings_free(&findings);
    return outcome;
}

// The sizes of the symbols that a requirement of the new model names.
static const char *example_text(const Pair *pair, const Condition *condition, const Sizes *sizes) {
    Symbols symbols = symbols_of(condition);
    Bindings example = {0};
    EACH (symbol, symbols)
        PUSH(pair->arena, example,
             (Binding){dim_symbol_name(*symbol), size_at(sizes, size_from_new(pair, *symbol)).value});
    return sizes_text(pair->arena, example);
}

static Dim raised(Dim symbol, const void *lowest) {
    return dim_plus(symbol, *(const int64_t *)lowest);
}

// Tells whether the trial bears the narrowing out, and it is reported.
static bool try_sizes(const Pair *pair, const Requirement *requirement, const Sizes *sizes, int64_t lowest) {
    Arena *arena = pair->arena;
    Outcome old = outcome_at(pair, pair->before, sizes);
    if (old == FAILS || old == GIVES_NOTHING || outcome_at(pair, pair->after, sizes) != FAILS)
        return false;
    const char *message =
        text(arena, "the inputs take fewer sizes: %s now needs %s, and the old model %s %s", requirement->node->op_type,
             condition_text(arena, &requirement->condition), old == RUNS ? "took" : "shows no fault at",
             example_text(pair, &requirement->condition, sizes));
    findings_add(pair->findings,
                 (Finding){RULE_COMPARE_INPUT, .unproven = old != RUNS || !lowest, .message = message,
                           .help = lowest ? "look for a size that the export made a constant, or a table that shrank"
                                          : "only a caller that feeds an empty tensor, such as a first cache, breaks",
                           .location = node_location(arena, requirement->node)});
    return true;
}

// YES if it has reported the requirement, and MAYBE if it is past a limit. With `lowest` at 0, only an empty input is
// left to break it. That matters for a cache, and not for a batch, which would give an empty output.
static Truth report_narrowing(Review *review, const Requirement *requirement, const Condition *shared, int64_t lowest) {
    const Pair *pair = review->pair;
    if (condition_with(shared, raised, &lowest) == YES)
        return NO;
    if (++review->searches[lowest] > MAX_SIZE_SEARCHES)
        return MAYBE;
    Arena scratch = {0};
    Sizes sizes = uniform_sizes(&scratch, pair->dims, 1);
    Truth told = !fit_sizes(&sizes, lowest, pair->common_sizes, opposite(&scratch, shared)) ? NO
                 : ++review->trials[lowest] > MAX_SIZE_TRIALS                               ? MAYBE
                 : try_sizes(pair, requirement, &sizes, lowest)                             ? YES
                                                                                            : NO;
    arena_free(&scratch);
    return told;
}

// What has been told holds from then on, so that each further finding has a cause of its own.
static void review_requirement(Review *review, const Requirement *requirement, Condition shared) {
    Pair *pair = review->pair;
    if (!condition_is_known(&shared))
        return;
    if (pair->before->is_sound && pair->after->is_sound) {
        Truth told = report_narrowing(review, requirement, &shared, 1);
        if (told == NO)
            report_narrowing(review, requirement, &shared, 0);
        else if (told == MAYBE)
            PUSH(pair->arena, review->unsettled, requirement);
    }
    PUSH(pair->arena, pair->common_sizes, shared);
}

// The order of a sum's terms follows that of the symbols, so both sides are written in the pair's pool.
void compare_requirements(Pair *pair) {
    Arena *arena = pair->arena;
    Review review = {pair};
    Table old_texts = {0}, new_texts = {0};
    EACH (condition, pair->old_sizes)
        *table_slot(arena, &old_texts, condition_text(arena, condition)) = condition;
    EACH (requirement, pair->after->requirements) {
        Condition shared = condition_from_new(pair, requirement->condition);
        const char *words = condition_text(arena, &shared);
        *table_slot(arena, &new_texts, words) = requirement;
        if (table_get(&old_texts, words))
            continue;
        PUSH(arena, pair->difference->added_requirements, condition_text(arena, &requirement->condition));
        review_requirement(&review, requirement, shared);
    }
    if (review.unsettled.count) {
        const Requirement *first = review.unsettled.items[0];
        report_unsettled(pair, RULE_COMPARE_INPUT, review.unsettled.count,
                         text(arena, "the inputs may take fewer sizes: %s now needs %s", first->node->op_type,
                              condition_text(arena, &first->condition)));
    }
    EACH (condition, pair->old_sizes)
        if (!table_get(&new_texts, condition_text(arena, condition)))
            PUSH(arena, pair->difference->dropped_requirements, condition_text(arena, condition));
}
