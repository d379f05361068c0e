#include "onnx/predicate/expression.h"

#include "onnx/predicate/vocabulary.h"

#include <errno.h>
#include <stdlib.h>

typedef struct {
    Arena *arena;
    const char *at;
    const char *taken_to; // The end of the last token.
    const char *mistake;
} Parser;

// What Python has and this language lacks, by the text at which the parser stops.
static const char *habit_at(const char *at) {
    static const char *const habits[][2] = {{"<>", "join two comparisons with \"and\""},
                                            {"=", "write \"==\", and join two comparisons with \"and\""},
                                            {",", "write a list in square brackets"},
                                            {"/", "divide with \"//\""},
                                            {"&|!", "write \"and\", \"or\" or \"not\""}};
    for (size_t i = 0; i < COUNT(habits); i++)
        if (strchr(habits[i][0], *at))
            return habits[i][1];
    return NULL;
}

static void expected(Parser *p, const char *what) {
    if (p->mistake)
        return;
    const char *habit = *p->at ? habit_at(p->at) : NULL;
    p->mistake = habit    ? text(p->arena, "\"%.20s\" cannot stand here; %s", p->at, habit)
                 : *p->at ? text(p->arena, "%s must come before \"%.20s\"", what, p->at)
                          : text(p->arena, "%s is missing at the end", what);
}

static void advance(Parser *p, size_t length) {
    p->taken_to = p->at + length;
    p->at = p->taken_to + strspn(p->taken_to, " \t\r\n");
}

static bool take(Parser *p, const char *token) {
    size_t length = strlen(token);
    bool is_word = strchr(LETTERS, *token);
    if (p->mistake || !starts_with(p->at, token) || (is_word && strspn(p->at, WORD_CHARACTERS) != length))
        return false;
    advance(p, length);
    return true;
}

static void expect(Parser *p, const char *token) {
    if (!take(p, token))
        expected(p, text(p->arena, "\"%s\"", token));
}

static Expression *finish(Parser *p, const char *start, Expression expression) {
    expression.source = (Bytes){p->taken_to > start ? (size_t)(p->taken_to - start) : 0, start};
    return COPY_ARRAY(p->arena, Expression, &expression, 1);
}

// `second` may be NULL.
static Expression *joining(Parser *p, const char *start, Expression whole, const Expression *first,
                           const Expression *second) {
    PUSH(p->arena, whole.parts, first);
    if (second)
        PUSH(p->arena, whole.parts, second);
    return finish(p, start, whole);
}

static const Expression *parse_or(Parser *p);

static void parse_items(Parser *p, Expression *whole, const char *closing) {
    while (!p->mistake && !take(p, closing)) {
        if (whole->parts.count && !take(p, ","))
            expected(p, text(p->arena, "\",\" or \"%s\"", closing));
        PUSH(p->arena, whole->parts, parse_or(p));
    }
}

static Expression parse_number(Parser *p) {
    char *whole_end, *real_end;
    double real = strtod(p->at, &real_end);
    errno = 0;
    int64_t whole = strtoll(p->at, &whole_end, 10);
    bool is_whole = whole_end == real_end && !errno;
    advance(p, (size_t)(real_end - p->at));
    return is_whole ? (Expression){EXPRESSION_WHOLE, .whole = whole} : (Expression){EXPRESSION_REAL, .real = real};
}

static Expression parse_text(Parser *p) {
    const char *start = p->at + 1, *end = strchrnul(start, *p->at);
    advance(p, (size_t)(end - p->at) + (*end != '\0'));
    if (!*end)
        expected(p, "a closing quote");
    return (Expression){EXPRESSION_TEXT, .text = text_copy(p->arena, start, (size_t)(end - start))};
}

static Expression parse_name_or_call(Parser *p) {
    const char *name = text_copy(p->arena, p->at, strspn(p->at, WORD_CHARACTERS));
    advance(p, strlen(name));
    if (!take(p, "("))
        return (Expression){EXPRESSION_NAME, .text = name};
    Expression call = {EXPRESSION_CALL, .function = find_function(name)};
    const char *meant = call.function ? NULL : nearest_name(name, function_names(p->arena));
    if (!call.function)
        p->mistake = text(p->arena, "there is no function \"%s\"; %s", name,
                          meant ? text(p->arena, "did you mean \"%s\"?", meant) : "onnxvet-target(5) lists them");
    parse_items(p, &call, ")");
    if (!p->mistake && call.parts.count != 1)
        p->mistake = text(p->arena, "%s takes one argument; put several into a list", name);
    return call;
}

static const Expression *parse_atom(Parser *p) {
    const char *start = p->at;
    Expression atom = {EXPRESSION_LIST};
    if (take(p, "(")) {
        const Expression *inner = parse_or(p);
        expect(p, ")");
        return inner;
    }
    if (take(p, "["))
        parse_items(p, &atom, "]");
    else if (p->mistake || !*start || !strchr(WORD_CHARACTERS "'\"", *start))
        expected(p, "a name, number, text or list");
    else
        atom = strchr(DIGITS, *start)    ? parse_number(p)
               : strchr(LETTERS, *start) ? parse_name_or_call(p)
                                         : parse_text(p);
    return finish(p, start, atom);
}

static const Expression *parse_subscripts(Parser *p) {
    const char *start = p->at;
    const Expression *whole = parse_atom(p);
    while (take(p, "[")) {
        Expression subscript = {EXPRESSION_INDEX};
        PUSH(p->arena, subscript.parts, whole);
        PUSH(p->arena, subscript.parts, *p->at == ':' ? NULL : parse_or(p));
        if (take(p, ":")) {
            subscript.kind = EXPRESSION_SLICE;
            PUSH(p->arena, subscript.parts, *p->at == ']' ? NULL : parse_or(p));
        }
        expect(p, "]");
        whole = finish(p, start, subscript);
    }
    return whole;
}

static const Expression *parse_signed(Parser *p) {
    static const Expression zero = {EXPRESSION_WHOLE};
    const char *start = p->at;
    if (!take(p, "-"))
        return parse_subscripts(p);
    return joining(p, start, (Expression){EXPRESSION_ARITHMETIC, .arithmetic = MINUS}, &zero, parse_signed(p));
}

static bool take_sign(Parser *p, Arithmetic first, Arithmetic last, Arithmetic *taken) {
    static const char *const signs[] = {"+", "-", "*", "//", "%"};
    for (*taken = first; *taken <= last; ++*taken)
        if (take(p, signs[*taken]))
            return true;
    return false;
}

static const Expression *parse_chain(Parser *p, Arithmetic first, Arithmetic last,
                                     const Expression *(*parse_part)(Parser *)) {
    const char *start = p->at;
    const Expression *left = parse_part(p);
    for (Arithmetic sign; take_sign(p, first, last, &sign);)
        left = joining(p, start, (Expression){EXPRESSION_ARITHMETIC, .arithmetic = sign}, left, parse_part(p));
    return left;
}

static const Expression *parse_product(Parser *p) {
    return parse_chain(p, TIMES, REMAINDER, parse_signed);
}

static const Expression *parse_sum(Parser *p) {
    return parse_chain(p, PLUS, MINUS, parse_product);
}

static const Expression *parse_comparison(Parser *p) {
    static const struct {
        const char *sign;
        Relation relation;
    } signs[] = {{"==", EQUAL}, {"!=", NOT_EQUAL}, {"<=", AT_MOST}, {">=", AT_LEAST}, {"<", LESS}, {">", GREATER}};
    const char *start = p->at;
    const Expression *left = parse_sum(p);
    for (size_t i = 0; i < COUNT(signs); i++)
        if (take(p, signs[i].sign))
            return joining(p, start, (Expression){EXPRESSION_COMPARISON, .relation = signs[i].relation}, left,
                           parse_sum(p));
    if (take(p, "in"))
        return joining(p, start, (Expression){EXPRESSION_IN, .relation = EQUAL}, left, parse_sum(p));
    if (!take(p, "not"))
        return left;
    expect(p, "in");
    return joining(p, start, (Expression){EXPRESSION_IN, .relation = NOT_EQUAL}, left, parse_sum(p));
}

static const Expression *parse_not(Parser *p) {
    const char *start = p->at;
    return take(p, "not") ? joining(p, start, (Expression){EXPRESSION_NOT}, parse_not(p), NULL) : parse_comparison(p);
}

static const Expression *parse_and(Parser *p) {
    const char *start = p->at;
    const Expression *left = parse_not(p);
    while (take(p, "and"))
        left = joining(p, start, (Expression){EXPRESSION_AND}, left, parse_not(p));
    return left;
}

static const Expression *parse_or(Parser *p) {
    const char *start = p->at;
    const Expression *left = parse_and(p);
    while (take(p, "or"))
        left = joining(p, start, (Expression){EXPRESSION_OR}, left, parse_and(p));
    return left;
}

const Expression *parse_expression(Arena *arena, const char *source, const char **mistake) {
    Parser p = {arena, source};
    advance(&p, 0);
    if (strlen(source) > MAX_CONDITION_BYTES)
        p.mistake = text(arena, "it is longer than %d bytes", MAX_CONDITION_BYTES);
    const Expression *whole = parse_or(&p);
    if (*p.at)
        expected(&p, "\"and\", \"or\" or a sign such as \"==\"");
    *mistake = p.mistake;
    return p.mistake ? NULL : whole;
}
