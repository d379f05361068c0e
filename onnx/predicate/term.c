#include "onnx/predicate/term.h"

#include <math.h>

enum { SHOWN_ITEMS = 12 };

Term list_term(Arena *arena, size_t count) {
    return (Term){TERM_LIST, .items = {NEW_ARRAY(arena, Term, count), count, count}};
}

Term dims_term(Arena *arena, Dims dims) {
    Term list = list_term(arena, dims.count);
    for (size_t i = 0; i < dims.count; i++)
        list.items.items[i] = whole_term(dims.items[i]);
    return list;
}

Term values_term(Arena *arena, Values values) {
    Term list = list_term(arena, values.count);
    for (size_t i = 0; i < values.count; i++)
        list.items.items[i] = value_term(values.items[i]);
    return list;
}

static Term attribute_items(Arena *arena, const Attribute *attribute, size_t count) {
    if (count > MAX_TESTED_ELEMENTS)
        return UNKNOWN_TERM;
    Term list = list_term(arena, count);
    for (size_t i = 0; i < count; i++) {
        const Bytes *string = attribute->type == ATTRIBUTE_STRINGS ? &attribute->strings.items[i] : NULL;
        list.items.items[i] = string ? text_term(text_copy(arena, string->data, string->length))
                              : attribute->type == ATTRIBUTE_INTS ? whole_term(dim_of(attribute->ints.items[i]))
                                                                  : real_term(attribute->floats.items[i]);
    }
    return list;
}

Term attribute_term(Arena *arena, const Attribute *attribute) {
    if (!attribute)
        return ABSENT_TERM;
    switch (attribute->malformed || attribute->reference ? ATTRIBUTE_UNDEFINED : attribute->type) {
    case ATTRIBUTE_INT:
        return whole_term(dim_of(attribute->i));
    case ATTRIBUTE_FLOAT:
        return real_term(attribute->f);
    case ATTRIBUTE_STRING:
        return text_term(attribute->s.length ? attribute->s.data : "");
    case ATTRIBUTE_INTS:
        return attribute_items(arena, attribute, attribute->ints.count);
    case ATTRIBUTE_FLOATS:
        return attribute_items(arena, attribute, attribute->floats.count);
    case ATTRIBUTE_STRINGS:
        return attribute_items(arena, attribute, attribute->strings.count);
    default:
        return UNKNOWN_TERM;
    }
}

// Contents are read through a node, so the value gets a reader for the purpose.
static Term listed_elements(const Subject *subject, const Value *value, size_t count) {
    Node reader = {.inputs = {(Value *const *)&value, 1}, .graph = value->graph};
    Site s = {subject->analysis->arena, subject->analysis, &reader};
    Term list = list_term(subject->arena, count);
    Reals reals;
    Ints ints;
    Dims dims;
    if (element_is_float(input_element(&s, 0))) {
        for (size_t i = input_reals(&s, 0, &reals) && reals.count == count ? 0 : count; i < count; i++)
            list.items.items[i] = real_term(reals.items[i]);
    } else if (input_ints(&s, 0, &ints) && ints.count == count) {
        for (size_t i = 0; i < count; i++)
            list.items.items[i] = whole_term(dim_of(ints.items[i]));
    } else if (input_dims(&s, 0, &dims) && dims.count == count) {
        list = dims_term(subject->arena, dims);
    }
    return list;
}

Term elements_of(const Subject *subject, Term term) {
    if (term.kind != TERM_VALUE)
        return term;
    const Type *type = &fact_of(subject->analysis, term.value)->type;
    Dim count = type->kind == TYPE_TENSOR ? shape_elements(type->shape) : UNKNOWN_DIM;
    if (!dim_is_constant(count) || count.value < 0 || count.value > MAX_TESTED_ELEMENTS)
        return UNKNOWN_TERM;
    Term list = listed_elements(subject, term.value, (size_t)count.value);
    return type->shape.rank || !count.value ? list : list.items.items[0];
}

static bool is_number(Term term) {
    return term.kind == TERM_REAL || (term.kind == TERM_WHOLE && dim_is_constant(term.whole));
}

static double real_of(Term number) {
    return number.kind == TERM_REAL ? number.real : (double)number.whole.value;
}

typedef Term (*Combination)(const Subject *, Term, int, Term);

static Term combine(const Subject *subject, Term left, Combination combination, int how, Term right) {
    left = elements_of(subject, left);
    right = elements_of(subject, right);
    if (left.kind == TERM_ABSENT || right.kind == TERM_ABSENT)
        return ABSENT_TERM;
    bool left_lists = left.kind == TERM_LIST, right_lists = right.kind == TERM_LIST;
    if (!left_lists && !right_lists)
        return combination(subject, left, how, right);
    if (left_lists && right_lists && left.items.count != right.items.count)
        return UNKNOWN_TERM;
    Term list = list_term(subject->arena, left_lists ? left.items.count : right.items.count);
    for (size_t i = 0; i < list.items.count; i++)
        list.items.items[i] = combine(subject, left_lists ? left.items.items[i] : left, combination, how,
                                      right_lists ? right.items.items[i] : right);
    return list;
}

static Term as_number(Term term) {
    if (term.kind != TERM_CLAIM)
        return term;
    return term.claim.truth == MAYBE ? UNKNOWN_TERM : count_term(term.claim.truth == YES);
}

static Term compute_numbers(const Subject *subject, Term left, int arithmetic, Term right) {
    static Dim (*const of_wholes[])(Dim, Dim) = {dim_add, dim_sub, dim_mul, dim_div, dim_mod};
    (void)subject;
    left = as_number(left);
    right = as_number(right);
    if (left.kind == TERM_WHOLE && right.kind == TERM_WHOLE)
        return whole_term(of_wholes[arithmetic](left.whole, right.whole));
    if (!is_number(left) || !is_number(right))
        return UNKNOWN_TERM;
    double x = real_of(left), y = real_of(right), quotient = floor(x / y);
    const double results[] = {x + y, x - y, x * y, quotient, x - quotient * y};
    return real_term(results[arithmetic]);
}

Term compute_terms(const Subject *subject, Term left, Arithmetic arithmetic, Term right) {
    return combine(subject, left, compute_numbers, (int)arithmetic, right);
}

// What the model demands of its sizes anyway may settle it.
static Claim compare_wholes(const Subject *subject, Comparison it) {
    Claim claim = comparison_claim(subject->arena, it);
    if (claim.truth != MAYBE || !subject->site)
        return claim;
    if (holds_in_every_run(subject->site, it.left, it.relation, it.right))
        return claim_of(true);
    return holds_in_every_run(subject->site, it.left, opposite_relation(it.relation), it.right) ? claim_of(false)
                                                                                                : claim;
}

static Term compare_items(const Subject *subject, Term left, int relation, Term right) {
    left = as_number(left);
    right = as_number(right);
    if (left.kind == TERM_WHOLE && right.kind == TERM_WHOLE)
        return claim_term(compare_wholes(subject, (Comparison){left.whole, (Relation)relation, right.whole}));
    if (left.kind == TERM_TEXT && right.kind == TERM_TEXT)
        return truth_term(dim_proves(dim_of(strcmp(left.text, right.text)), (Relation)relation, dim_of(0)));
    if (!is_number(left) || !is_number(right))
        return UNKNOWN_TERM;
    // Attributes are floats, so 0.1 must mean the float nearest to it.
    float x = (float)real_of(left), y = (float)real_of(right);
    const bool results[] = {[EQUAL] = x == y,   [NOT_EQUAL] = x != y, [LESS] = (x < y),
                            [AT_MOST] = x <= y, [GREATER] = (x > y),  [AT_LEAST] = x >= y};
    return truth_term(results[relation]);
}

// Two lists are equal or not as wholes.
Term compare_terms(const Subject *subject, Term left, Relation relation, Term right) {
    left = elements_of(subject, left);
    right = elements_of(subject, right);
    bool are_lists = left.kind == TERM_LIST && right.kind == TERM_LIST;
    if (are_lists && relation == NOT_EQUAL)
        return claim_term(claim_not(subject->arena, all_of(subject, compare_terms(subject, left, EQUAL, right))));
    if (are_lists && relation == EQUAL && left.items.count != right.items.count)
        return truth_term(false);
    return combine(subject, left, compare_items, (int)relation, right);
}

static Claim fold_claims(const Subject *subject, Term term, bool needs_all) {
    if (term.kind != TERM_LIST)
        return term.kind == TERM_CLAIM ? term.claim : UNKNOWN_CLAIM;
    Claim result = claim_of(needs_all);
    EACH (item, term.items)
        if (item->kind != TERM_ABSENT)
            result = (needs_all ? claim_and : claim_or)(subject->arena, result, fold_claims(subject, *item, needs_all));
    return result;
}

Claim all_of(const Subject *subject, Term term) {
    return fold_claims(subject, term, true);
}

Claim any_of(const Subject *subject, Term term) {
    return fold_claims(subject, term, false);
}

static const char *list_text(const Subject *subject, Terms items) {
    Buffer out = {.arena = subject->arena};
    bool says_any = !items.count;
    for (size_t i = 0; i < items.count && i <= SHOWN_ITEMS; i++) {
        const char *item = i == SHOWN_ITEMS ? "..." : term_text(subject, items.items[i]);
        append(&out, "%s%s", i ? "," : "", item ? item : "?");
        says_any |= item != NULL;
    }
    return says_any ? text(subject->arena, "[%s]", buffer_text(&out)) : NULL;
}

const char *term_text(const Subject *subject, Term term) {
    term = elements_of(subject, term);
    switch (term.kind) {
    case TERM_ABSENT:
        return "absent";
    case TERM_WHOLE:
        return dim_text(subject->arena, term.whole);
    case TERM_REAL:
        return float_text(subject->arena, (float)term.real);
    case TERM_TEXT:
        return text(subject->arena, "'%.80s'", term.text);
    case TERM_CLAIM:
        return term.claim.truth == MAYBE ? NULL : term.claim.truth == YES ? "true" : "false";
    case TERM_LIST:
        return list_text(subject, term.items);
    default:
        return NULL;
    }
}
