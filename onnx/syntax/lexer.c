#include "onnx/syntax/lexer.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <strings.h>

enum { QUOTED_BYTES = 40 };

static bool is_word_part(char c) {
    return isalnum((unsigned char)c) || c == '_';
}

static const char *skip_blanks(const char *at, const char *end) {
    for (bool in_comment = false; at < end; at++) {
        in_comment = *at == '#' || (in_comment && *at != '\n');
        if (!in_comment && !isspace((unsigned char)*at))
            break;
    }
    return at;
}

static bool continues_number(const char *at) {
    return is_word_part(*at) || *at == '.' || ((*at == '-' || *at == '+') && (at[-1] == 'e' || at[-1] == 'E'));
}

static Token token_after(const Lexer *lexer, Token previous) {
    const char *end = lexer->source.data + lexer->source.length;
    const char *start = skip_blanks(previous.text.data + previous.text.length, end), *at = start + 1;
    if (start == end || lexer->mistake)
        return (Token){TOKEN_END, {0, start}};
    TokenKind kind = TOKEN_SIGN;
    if (*start == '"') {
        while (at < end && *at != '"')
            at += *at == '\\' && at + 1 < end ? 2 : 1;
        kind = at < end ? TOKEN_STRING : TOKEN_SIGN;
        at = at < end ? at + 1 : start + 1;
    } else if (isdigit((unsigned char)*start) || (*start == '-' && at < end && continues_number(at))) {
        for (kind = TOKEN_NUMBER; at < end && continues_number(at);)
            at++;
    } else if (is_word_part(*start)) {
        for (kind = TOKEN_WORD; at < end && is_word_part(*at);)
            at++;
    } else if (*start == '=' && at < end && *at == '>')
        at++;
    else
        while (at < end && (*at & 0xC0) == 0x80)
            at++;
    return (Token){kind, {(size_t)(at - start), start}};
}

Lexer lexer_start(Arena *arena, Bytes source) {
    Lexer lexer = {.arena = arena, .source = source, .token = {.text = {0, source.data}}};
    advance(&lexer);
    return lexer;
}

void advance(Lexer *lexer) {
    lexer->token = token_after(lexer, lexer->token);
}

Token peek_second(const Lexer *lexer) {
    return token_after(lexer, lexer->token);
}

void complain(Lexer *lexer, const char *format, ...) {
    if (lexer->mistake)
        return;
    va_list arguments;
    va_start(arguments, format);
    lexer->mistake = text_from_list(lexer->arena, format, arguments);
    va_end(arguments);
    lexer->line = lexer->column = 1;
    for (const char *at = lexer->source.data; at < lexer->token.text.data; at++) {
        lexer->line += *at == '\n';
        lexer->column = *at == '\n' ? 1 : lexer->column + ((*at & 0xC0) != 0x80);
    }
    advance(lexer);
}

void complain_expected(Lexer *lexer, const char *wanted) {
    Bytes found = lexer->token.text;
    if (lexer->token.kind == TOKEN_END)
        complain(lexer, "expected %s, but the text ends", wanted);
    else if (at_sign(lexer, "\""))
        complain(lexer, "this string has no closing quote");
    else
        complain(lexer, "expected %s, found '%.*s'", wanted,
                 found.length < QUOTED_BYTES ? (int)found.length : QUOTED_BYTES, found.data);
}

bool at_sign(const Lexer *lexer, const char *sign) {
    return lexer->token.kind == TOKEN_SIGN && bytes_are(lexer->token.text, sign);
}

bool accept(Lexer *lexer, const char *sign) {
    bool found = at_sign(lexer, sign);
    if (found)
        advance(lexer);
    return found;
}

void expect(Lexer *lexer, const char *sign) {
    if (!accept(lexer, sign))
        complain_expected(lexer, text(lexer->arena, "'%s'", sign));
}

bool more_items(Lexer *lexer, size_t taken, const char *closing) {
    if (accept(lexer, closing))
        return false;
    if (taken && !accept(lexer, ","))
        complain_expected(lexer, text(lexer->arena, "',' or '%s'", closing));
    return !lexer->mistake;
}

static const char *token_copy(const Lexer *lexer) {
    return text_copy(lexer->arena, lexer->token.text.data, lexer->token.text.length);
}

bool at_real(const Lexer *lexer) {
    const char *word = token_copy(lexer);
    if (lexer->token.kind == TOKEN_WORD)
        return strcasecmp(word, "inf") == 0 || strcasecmp(word, "infinity") == 0 || strcasecmp(word, "nan") == 0;
    return lexer->token.kind == TOKEN_NUMBER && strspn(word, "-0123456789") < strlen(word);
}

bool at_name(const Lexer *lexer) {
    return lexer->token.kind == TOKEN_WORD || lexer->token.kind == TOKEN_STRING;
}

Bytes take_string(Lexer *lexer) {
    if (lexer->token.kind != TOKEN_STRING) {
        complain_expected(lexer, "a string in double quotes");
        return bytes_of("");
    }
    Bytes quoted = lexer->token.text;
    char *plain = arena_alloc(lexer->arena, quoted.length, 1);
    size_t length = 0;
    for (size_t at = 1; at + 1 < quoted.length; at++) {
        at += quoted.data[at] == '\\';
        plain[length++] = quoted.data[at];
    }
    if (strlen(plain) < length)
        complain(lexer, "this string holds a NUL character");
    advance(lexer);
    return (Bytes){length, plain};
}

char *take_name(Lexer *lexer) {
    if (lexer->token.kind == TOKEN_STRING)
        return (char *)take_string(lexer).data;
    if (lexer->token.kind != TOKEN_WORD)
        complain_expected(lexer, "a name");
    char *name = (char *)token_copy(lexer);
    advance(lexer);
    return name;
}

// Ends the reading of a number that strtod or its kin parsed up to `end`.
static void finish_number(Lexer *lexer, const char *digits, const char *end, const char *wanted) {
    if (*end || end == digits)
        complain_expected(lexer, wanted);
    else if (errno)
        complain(lexer, "%s does not fit in 64 bits", digits);
    advance(lexer);
}

int64_t take_int(Lexer *lexer) {
    const char *digits = token_copy(lexer);
    char *end;
    errno = 0;
    int64_t value = strtoll(digits, &end, 10);
    finish_number(lexer, digits, end, "an integer");
    return value;
}

uint64_t take_unsigned(Lexer *lexer) {
    const char *digits = token_copy(lexer);
    char *end;
    errno = 0;
    uint64_t value = strtoull(digits, &end, 10);
    finish_number(lexer, digits, *digits == '-' ? digits : end, "an integer of at least 0");
    return value;
}

double take_real(Lexer *lexer) {
    const char *digits = token_copy(lexer);
    char *end;
    double value = strtod(digits, &end);
    errno = 0;
    finish_number(lexer, digits, end, "a number");
    return value;
}
