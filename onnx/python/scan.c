#include "onnx/python/scan.h"

Bytes between(const char *start, const char *end) {
    while (start < end && *start == ' ')
        start++;
    while (start < end && end[-1] == ' ')
        end--;
    return (Bytes){start < end ? (size_t)(end - start) : 0, start};
}

bool begins(Bytes code, const char *prefix) {
    return code.length && *code.data == *prefix && code.length >= strlen(prefix) && starts_with(code.data, prefix);
}

bool is_word_character(char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_';
}

bool is_opening(char c) {
    return c == '(' || c == '[' || c == '{';
}

static bool is_closing(char c) {
    return c == ')' || c == ']' || c == '}';
}

bool ends_operand(char c) {
    return is_word_character(c) || is_closing(c) || c == '"' || c == '\'';
}

static const char *after_token(const char *at, const char *end) {
    char first = *at++;
    if (first == '"' || first == '\'') {
        while (at < end && *at != first)
            at += *at == '\\' && at + 1 < end ? 2 : 1;
        return at + (at < end);
    }
    while (is_word_character(first) && at < end && is_word_character(*at))
        at++;
    return at;
}

const char *after_piece(const char *at, const char *end) {
    size_t brackets = 0, lambdas = 0;
    while (at < end) {
        const char *token = at;
        at = after_token(at, end);
        if (is_opening(*token))
            brackets++;
        else if (brackets)
            brackets -= is_closing(*token);
        else if (bytes_are(between(token, at), "lambda"))
            lambdas++;
        else if (lambdas)
            lambdas -= *token == ':';
        if (!brackets && !lambdas)
            break;
    }
    return at;
}

const char *find_piece(Bytes code, const char *wanted) {
    const char *at = code.data, *end = end_of(code);
    while (at < end && !begins((Bytes){(size_t)(end - at), at}, wanted))
        at = after_piece(at, end);
    return at;
}

bool has_piece(Bytes code, const char *wanted) {
    return find_piece(code, wanted) < end_of(code);
}

Bytes contents_of(Bytes brackets) {
    return between(brackets.data + 1, end_of(brackets) - 1);
}

Items items_of(Arena *arena, Bytes code) {
    Items items = {0};
    const char *end = end_of(code);
    bool is_comprehension = has_piece(code, " for ");
    while (code.length) {
        const char *comma = is_comprehension ? end : find_piece(code, ",");
        PUSH(arena, items, between(code.data, comma));
        code = between(comma + (comma < end), end);
    }
    return items;
}
