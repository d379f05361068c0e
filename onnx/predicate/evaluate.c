#include "onnx/predicate/evaluate.h"

#include "onnx/predicate/vocabulary.h"
#include "onnx/predicate/words.h"

static Term evaluate(const Subject *subject, const Expression *expression);

static Term part(const Subject *subject, const Expression *whole, size_t index) {
    return evaluate(subject, whole->parts.items[index]);
}

static bool is_fixed_whole(Term term) {
    return term.kind == TERM_WHOLE && dim_is_constant(term.whole);
}

// As in Python, a negative place counts from the end. What lies past the end is absent.
static Term item_at(const Subject *subject, Term list, Term place) {
    list = elements_of(subject, list);
    place = elements_of(subject, place);
    if (list.kind == TERM_ABSENT || place.kind == TERM_ABSENT)
        return ABSENT_TERM;
    if (place.kind == TERM_LIST) {
        Term items = list_term(subject->arena, place.items.count);
        for (size_t i = 0; i < place.items.count; i++)
            items.items.items[i] = item_at(subject, list, place.items.items[i]);
        return items;
    }
    if (list.kind != TERM_LIST || !is_fixed_whole(place))
        return UNKNOWN_TERM;
    int64_t count = (int64_t)list.items.count, at = place.whole.value + (place.whole.value < 0 ? count : 0);
    return at >= 0 && at < count ? list.items.items[at] : ABSENT_TERM;
}

static bool read_bound(const Subject *subject, const Expression *expression, size_t count, size_t *bound) {
    if (!expression)
        return true;
    Term place = elements_of(subject, evaluate(subject, expression));
    if (!is_fixed_whole(place))
        return false;
    int64_t at = place.whole.value + (place.whole.value < 0 ? (int64_t)count : 0);
    *bound = at < 0 ? 0 : (uint64_t)at > count ? count : (size_t)at;
    return true;
}

static Term sliced(const Subject *subject, const Expression *slice) {
    Term list = elements_of(subject, part(subject, slice, 0));
    if (list.kind != TERM_LIST)
        return list.kind == TERM_ABSENT ? list : UNKNOWN_TERM;
    size_t count = list.items.count, start = 0, end = count;
    if (!read_bound(subject, slice->parts.items[1], count, &start) ||
        !read_bound(subject, slice->parts.items[2], count, &end))
        return UNKNOWN_TERM;
    return start < end ? (Term){TERM_LIST, .items = {list.items.items + start, end - start}} : (Term){TERM_LIST};
}

static bool lists_lists(Term term) {
    return term.kind == TERM_LIST && term.items.count && term.items.items[0].kind == TERM_LIST;
}

// With NOT_EQUAL, whether each item is none of the choices.
static Term membership(const Subject *subject, Term item, Relation relation, Term choices) {
    item = elements_of(subject, item);
    if (item.kind == TERM_ABSENT)
        return item;
    if (item.kind == TERM_LIST && lists_lists(choices) && !lists_lists(item)) {
        Claim is_one = claim_of(false);
        EACH (choice, choices.items)
            is_one = claim_or(subject->arena, is_one, all_of(subject, compare_terms(subject, item, EQUAL, *choice)));
        return claim_term(relation == EQUAL ? is_one : claim_not(subject->arena, is_one));
    }
    if (item.kind == TERM_LIST) {
        Term answers = list_term(subject->arena, item.items.count);
        for (size_t i = 0; i < item.items.count; i++)
            answers.items.items[i] = membership(subject, item.items.items[i], relation, choices);
        return answers;
    }
    Term answers = compare_terms(subject, item, relation, choices);
    return claim_term(relation == EQUAL ? any_of(subject, answers) : all_of(subject, answers));
}

static Claim connected(const Subject *subject, const Expression *whole) {
    bool needs_both = whole->kind == EXPRESSION_AND;
    Claim first = claim_by(subject, whole->parts.items[0]);
    if (first.truth == (needs_both ? NO : YES))
        return first;
    return (needs_both ? claim_and : claim_or)(subject->arena, first, claim_by(subject, whole->parts.items[1]));
}

static Term listed(const Subject *subject, const Expression *whole) {
    Term list = list_term(subject->arena, whole->parts.count);
    for (size_t i = 0; i < whole->parts.count; i++)
        list.items.items[i] = part(subject, whole, i);
    return list;
}

static Term evaluate(const Subject *subject, const Expression *it) {
    switch (it->kind) {
    case EXPRESSION_WHOLE:
        return whole_term(dim_of(it->whole));
    case EXPRESSION_REAL:
        return real_term(it->real);
    case EXPRESSION_TEXT:
        return text_term(it->text);
    case EXPRESSION_NAME:
        return term_named(subject, it->text);
    case EXPRESSION_LIST:
        return listed(subject, it);
    case EXPRESSION_CALL:
        return apply_function(subject, it->function, part(subject, it, 0));
    case EXPRESSION_INDEX:
        return item_at(subject, part(subject, it, 0), part(subject, it, 1));
    case EXPRESSION_SLICE:
        return sliced(subject, it);
    case EXPRESSION_ARITHMETIC:
        return compute_terms(subject, part(subject, it, 0), it->arithmetic, part(subject, it, 1));
    case EXPRESSION_COMPARISON:
        return compare_terms(subject, part(subject, it, 0), it->relation, part(subject, it, 1));
    case EXPRESSION_IN:
        return membership(subject, part(subject, it, 0), it->relation, elements_of(subject, part(subject, it, 1)));
    case EXPRESSION_NOT:
        return claim_term(claim_not(subject->arena, claim_by(subject, it->parts.items[0])));
    default:
        return claim_term(connected(subject, it));
    }
}

Claim claim_by(const Subject *subject, const Expression *expression) {
    return all_of(subject, evaluate(subject, expression));
}

// A name or a question about values, or calls and subscripts around one.
static bool is_reading(const Expression *it) {
    bool wraps = it->kind == EXPRESSION_CALL || it->kind == EXPRESSION_INDEX || it->kind == EXPRESSION_SLICE;
    bool asks_of_values = it->kind == EXPRESSION_CALL && it->function->of_value;
    bool only_joins =
        it->kind == EXPRESSION_CALL && (it->function == find_function("any") || it->function == find_function("all"));
    return it->kind == EXPRESSION_NAME || asks_of_values || (wraps && !only_joins && is_reading(it->parts.items[0]));
}

// Yes or no would only repeat the condition. For a question about sizes, the shape says more.
static const char *reading_of(const Subject *subject, const Expression *it) {
    if (it->kind == EXPRESSION_CALL && it->function->gives == SORT_TRUTH) {
        const Expression *asked = it->parts.items[0];
        if (!it->function->asks_of_sizes)
            return NULL;
        const char *shape =
            term_text(subject, apply_function(subject, find_function("shape"), evaluate(subject, asked)));
        return shape && !same_text(shape, "absent")
                   ? text(subject->arena, "shape(%.*s) is %s", (int)asked->source.length, asked->source.data, shape)
                   : NULL;
    }
    Term term = evaluate(subject, it);
    const char *found = term.kind == TERM_CLAIM || term.kind == TERM_ABSENT ? NULL : term_text(subject, term);
    return found ? text(subject->arena, "%.*s is %s", (int)it->source.length, it->source.data, found) : NULL;
}

void list_readings(const Subject *subject, const Expression *expression, Names *readings) {
    if (!expression)
        return;
    if (!is_reading(expression)) {
        EACH (each, expression->parts)
            list_readings(subject, *each, readings);
        return;
    }
    const char *reading = reading_of(subject, expression);
    EACH (other, *readings)
        reading = reading && same_text(*other, reading) ? NULL : reading;
    if (reading)
        PUSH(subject->arena, *readings, reading);
}
