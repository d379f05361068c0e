// The arithmetic of users' formulas.
#include "onnx/check/formula.h"

#include <errno.h>
#include <stdlib.h>

typedef struct {
    Arena *arena;
    const char *at;
    NameLookup lookup;
    void *context;
    const char *mistake;
} Reader;

bool is_plain_name(const char *formula) {
    return strspn(formula, LETTERS) && !formula[strspn(formula, WORD_CHARACTERS)];
}

static bool take(Reader *reader, const char *sign) {
    reader->at += strspn(reader->at, " ");
    bool there = !reader->mistake && starts_with(reader->at, sign);
    reader->at += there ? strlen(sign) : 0;
    return there;
}

static Dim expected(Reader *reader, const char *what) {
    if (!reader->mistake)
        reader->mistake = *reader->at ? text(reader->arena, "expected %s at \"%s\"", what, reader->at)
                                      : text(reader->arena, "expected %s at the end", what);
    return UNKNOWN_DIM;
}

static Dim read_sum(Reader *reader);

static Dim read_closed(Reader *reader, const char *closing) {
    Dim value = read_sum(reader);
    return take(reader, closing) ? value : expected(reader, closing);
}

static Dim read_factor(Reader *reader) {
    if (take(reader, "-"))
        return dim_times(read_factor(reader), -1);
    if (take(reader, "("))
        return read_closed(reader, ")");
    bool greater = take(reader, "max(");
    if (greater || take(reader, "min(")) {
        Dim first = read_closed(reader, ",");
        return (greater ? dim_max : dim_min)(first, read_closed(reader, ")"));
    }
    size_t length = reader->mistake ? 0 : strspn(reader->at, WORD_CHARACTERS);
    const char *word = text_copy(reader->arena, reader->at, length);
    errno = 0;
    Dim value = dim_of(strspn(word, DIGITS) ? strtoll(word, NULL, 10) : 0);
    if (!length || errno || (!is_plain_name(word) && strspn(word, DIGITS) < length))
        return expected(reader, "a name or a whole number");
    if (is_plain_name(word) && !reader->lookup(reader->context, word, &value))
        reader->mistake = text(reader->arena, "\"%s\" is neither an int attribute nor a size of an input", word);
    reader->at += length;
    return value;
}

static Dim read_product(Reader *reader) {
    for (Dim value = read_factor(reader);;) {
        Dim (*operation)(Dim, Dim) = take(reader, "*")    ? dim_mul
                                     : take(reader, "//") ? dim_div
                                     : take(reader, "%")  ? dim_mod
                                                          : NULL;
        if (!operation)
            return value;
        value = operation(value, read_factor(reader));
    }
}

static Dim read_sum(Reader *reader) {
    for (Dim value = read_product(reader);;) {
        Dim (*operation)(Dim, Dim) = take(reader, "+") ? dim_add : take(reader, "-") ? dim_sub : NULL;
        if (!operation)
            return value;
        value = operation(value, read_product(reader));
    }
}

Dim evaluate_formula(Arena *arena, const char *formula, NameLookup lookup, void *context, const char **mistake) {
    Reader reader = {arena, formula, lookup, context};
    // This also bounds the depth of recursion, which is at most one level for each character.
    if (strlen(formula) > MAX_FORMULA_BYTES)
        reader.mistake = text(arena, "a formula may have at most %d characters", MAX_FORMULA_BYTES);
    Dim value = read_sum(&reader);
    if (*reader.at)
        expected(&reader, "+, -, *, // or %");
    *mistake = reader.mistake;
    return reader.mistake ? UNKNOWN_DIM : value;
}
