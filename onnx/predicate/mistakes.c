#include "onnx/predicate/mistakes.h"

#include "onnx/predicate/vocabulary.h"

#define NUMERIC (SORT_NUMBER | SORT_TRUTH | SORT_VALUE)
#define NO_TRUTH "is neither true nor false; compare it with something, or write has(NAME)"
#define SOURCE(expression) (int)(expression)->source.length, (expression)->source.data

typedef struct {
    Arena *arena;
    SortedNames names;
    bool is_open;
    const char *mistake;
} Review;

PRINTF_LIKE(2) static void object(Review *r, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    r->mistake = r->mistake ? r->mistake : text_from_list(r->arena, format, arguments);
    va_end(arguments);
}

static unsigned sorts_of_name(Review *r, const char *name) {
    unsigned sorts = 0;
    Nearest nearest = {.wanted = name};
    EACH (each, r->names)
        sorts |= same_text(each->name, name) ? each->sort : 0;
    if (sorts || r->is_open)
        return sorts ? sorts : ANY_SORT;
    EACH (each, r->names)
        nearest_offer(&nearest, each->name);
    if (!strcasecmp(name, "true") || !strcasecmp(name, "false"))
        object(r, "there is no \"%s\"; compare an attribute with 1 or 0, and negate a truth with \"not\"", name);
    else if (nearest.best)
        object(r, "\"%s\" names nothing here; did you mean \"%s\"?", name, nearest.best);
    else
        object(r,
               "\"%s\" names nothing here; a text needs quotes, and an attribute or operand needs its operator under "
               "\"operators\"",
               name);
    return ANY_SORT;
}

static void expect_types(Review *r, const Expression *it) {
    Names types = type_set_names(r->arena, &(TypeSet){{~(ElementSet)0}}, true);
    Names containers = words_of(r->arena, "sequence optional map sparse");
    EACH (each, containers)
        PUSH(r->arena, types, *each);
    bool is_type = it->kind != EXPRESSION_TEXT;
    EACH (each, types)
        is_type = is_type || same_text(*each, it->text);
    if (!is_type)
        object(r, "there is no type '%s'; use %s", it->text, joined(r->arena, types, " or "));
    for (size_t i = 0; it->kind == EXPRESSION_LIST && i < it->parts.count; i++)
        expect_types(r, it->parts.items[i]);
}

static unsigned sorts_of(Review *r, const Expression *it);

static void expect(Review *r, const Expression *it, unsigned wanted, const char *complaint) {
    if (it && !(sorts_of(r, it) & wanted))
        object(r, "\"%.*s\" %s", SOURCE(it), complaint);
}

static void review_comparison(Review *r, const Expression *left, const Expression *right) {
    unsigned a = sorts_of(r, left), b = sorts_of(r, right), texts = SORT_TEXT | SORT_TYPE;
    if (!((a & NUMERIC) && (b & NUMERIC)) && !((a & texts) && (b & texts)))
        object(r, "\"%.*s\" is a number and \"%.*s\" a text, so they cannot be compared",
               SOURCE(a & texts ? right : left), SOURCE(a & texts ? left : right));
    if (a == SORT_TYPE || b == SORT_TYPE)
        expect_types(r, a == SORT_TYPE ? right : left);
}

static unsigned sorts_of_call(Review *r, const Expression *call) {
    const Expression *argument = call->parts.items[0];
    if (call->function->of_value)
        expect(r, argument, SORT_VALUE, text(r->arena, "is no operand, so it has no %s", call->function->name));
    else if (call->function == find_function("has") && argument->kind == EXPRESSION_LIST)
        object(r, "has takes one name; join several calls with \"and\"");
    else
        sorts_of(r, argument);
    return call->function->gives;
}

static unsigned sorts_of(Review *r, const Expression *it) {
    unsigned sorts = it->parts.count ? 0 : ANY_SORT;
    switch (it->kind) {
    case EXPRESSION_WHOLE:
    case EXPRESSION_REAL:
        return SORT_NUMBER;
    case EXPRESSION_TEXT:
        return SORT_TEXT;
    case EXPRESSION_NAME:
        return sorts_of_name(r, it->text);
    case EXPRESSION_LIST:
        EACH (part, it->parts)
            sorts |= sorts_of(r, *part);
        return sorts;
    case EXPRESSION_CALL:
        return sorts_of_call(r, it);
    case EXPRESSION_INDEX:
    case EXPRESSION_SLICE:
        for (size_t i = 1; i < it->parts.count; i++)
            expect(r, it->parts.items[i], NUMERIC, "is no number");
        return sorts_of(r, it->parts.items[0]);
    case EXPRESSION_ARITHMETIC:
        EACH (part, it->parts)
            expect(r, *part, NUMERIC, "is no number");
        return SORT_NUMBER;
    case EXPRESSION_COMPARISON:
    case EXPRESSION_IN:
        review_comparison(r, it->parts.items[0], it->parts.items[1]);
        return SORT_TRUTH;
    default:
        EACH (part, it->parts)
            expect(r, *part, SORT_TRUTH, NO_TRUTH);
        return SORT_TRUTH;
    }
}

const char *mistake_in(Arena *arena, const Expression *condition, SortedNames names, bool is_open) {
    Review r = {arena, names, is_open};
    expect(&r, condition, SORT_TRUTH, NO_TRUTH);
    return r.mistake;
}
