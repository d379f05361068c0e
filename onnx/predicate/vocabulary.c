#include "onnx/predicate/vocabulary.h"

static Term has_term(const Subject *subject, Term term) {
    if (term.kind == TERM_VALUE && fact_of(subject->analysis, term.value)->absent)
        return truth_term(false);
    return truth_term(term.kind != TERM_ABSENT && !term.is_default);
}

static Term length_term(const Subject *subject, Term term) {
    if (term.kind == TERM_VALUE)
        return whole_term(shape_elements(fact_of(subject->analysis, term.value)->type.shape));
    return term.kind == TERM_LIST ? count_term(term.items.count) : term.kind == TERM_ABSENT ? term : UNKNOWN_TERM;
}

static Term all_term(const Subject *subject, Term term) {
    return claim_term(all_of(subject, term));
}

static Term any_term(const Subject *subject, Term term) {
    return claim_term(any_of(subject, term));
}

static Term extreme_of_two(const Subject *subject, Term a, Relation wanted, Term b) {
    if (a.kind == TERM_WHOLE && b.kind == TERM_WHOLE)
        return whole_term((wanted == LESS ? dim_min : dim_max)(a.whole, b.whole));
    Truth is_first = all_of(subject, compare_terms(subject, a, wanted, b)).truth;
    return is_first == MAYBE ? UNKNOWN_TERM : is_first == YES ? a : b;
}

static Term extreme_term(const Subject *subject, Term term, Relation wanted) {
    const Contents *contents = term.kind == TERM_VALUE ? fact_of(subject->analysis, term.value)->contents : NULL;
    if (contents && contents->extremes && !contents->ints)
        return whole_term(contents->extremes[wanted == GREATER]);
    term = elements_of(subject, term);
    if (term.kind != TERM_LIST)
        return term;
    Term best = ABSENT_TERM;
    EACH (item, term.items) {
        Term next = extreme_term(subject, *item, wanted);
        if (next.kind != TERM_ABSENT)
            best = best.kind == TERM_ABSENT ? next : extreme_of_two(subject, best, wanted, next);
    }
    return best;
}

static Term least_term(const Subject *subject, Term term) {
    return extreme_term(subject, term, LESS);
}

static Term greatest_term(const Subject *subject, Term term) {
    return extreme_term(subject, term, GREATER);
}

// A claim counts as 1 or 0.
static Term accumulate(const Subject *subject, Term term, Arithmetic arithmetic) {
    term = elements_of(subject, term);
    if (term.kind == TERM_CLAIM)
        return term.claim.truth == MAYBE ? UNKNOWN_TERM : count_term(term.claim.truth == YES);
    if (term.kind != TERM_LIST)
        return term;
    Term total = count_term(arithmetic == TIMES);
    EACH (item, term.items)
        if (item->kind != TERM_ABSENT)
            total = compute_terms(subject, total, arithmetic, accumulate(subject, *item, arithmetic));
    return total;
}

static Term sum_term(const Subject *subject, Term term) {
    return accumulate(subject, term, PLUS);
}

static Term product_term(const Subject *subject, Term term) {
    return accumulate(subject, term, TIMES);
}

static Term range_term(const Subject *subject, Term count) {
    if (count.kind != TERM_WHOLE || !dim_is_constant(count.whole) || count.whole.value > MAX_TESTED_ELEMENTS)
        return count.kind == TERM_ABSENT ? count : UNKNOWN_TERM;
    Term list = list_term(subject->arena, count.whole.value > 0 ? (size_t)count.whole.value : 0);
    for (size_t i = 0; i < list.items.count; i++)
        list.items.items[i] = count_term(i);
    return list;
}

static const PredicateFunction general_rows[] = {
    {"all", .of_term = all_term, .gives = SORT_TRUTH},       {"any", .of_term = any_term, .gives = SORT_TRUTH},
    {"has", .of_term = has_term, .gives = SORT_TRUTH},       {"len", .of_term = length_term, .gives = SORT_NUMBER},
    {"max", .of_term = greatest_term, .gives = SORT_NUMBER}, {"min", .of_term = least_term, .gives = SORT_NUMBER},
    {"prod", .of_term = product_term, .gives = SORT_NUMBER}, {"range", .of_term = range_term, .gives = SORT_NUMBER},
    {"sum", .of_term = sum_term, .gives = SORT_NUMBER},
};

static const PredicateFunctions general_functions = {general_rows, COUNT(general_rows)};
static const PredicateFunctions *const tables[] = {&general_functions, &value_properties};

const PredicateFunction *find_function(const char *name) {
    for (size_t i = 0; i < COUNT(tables); i++)
        EACH (function, *tables[i])
            if (same_text(function->name, name))
                return function;
    return NULL;
}

Names function_names(Arena *arena) {
    Names names = {0};
    for (size_t i = 0; i < COUNT(tables); i++)
        EACH (function, *tables[i])
            PUSH(arena, names, function->name);
    return names;
}

Term apply_function(const Subject *subject, const PredicateFunction *function, Term argument) {
    if (function->of_term)
        return function->of_term(subject, argument);
    if (argument.kind == TERM_VALUE)
        return function->of_value(subject, argument.value);
    if (argument.kind != TERM_LIST)
        return argument.kind == TERM_ABSENT ? argument : UNKNOWN_TERM;
    Term list = list_term(subject->arena, argument.items.count);
    for (size_t i = 0; i < list.items.count; i++)
        list.items.items[i] = apply_function(subject, function, argument.items.items[i]);
    return list;
}
