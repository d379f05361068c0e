// The tokens of the text syntax. After the first mistake every token is TOKEN_END, so parsers need no error paths.
#pragma once

#include "onnx/base/text.h"

typedef enum { TOKEN_END, TOKEN_WORD, TOKEN_STRING, TOKEN_NUMBER, TOKEN_SIGN } TokenKind;

typedef struct {
    TokenKind kind;
    Bytes text; // As it stands in the source.
} Token;

typedef struct {
    Arena *arena;
    Bytes source;
    Token token; // The next one to take.
    const char *mistake;
    size_t line, column; // Of the mistake.
    int depth;           // Of the graphs and types that are open.
} Lexer;

Lexer lexer_start(Arena *arena, Bytes source);
void advance(Lexer *lexer);
// The token after the next.
Token peek_second(const Lexer *lexer);
PRINTF_LIKE(2) void complain(Lexer *lexer, const char *format, ...);
// Complains that the next token is not `wanted`.
void complain_expected(Lexer *lexer, const char *wanted);

bool at_sign(const Lexer *lexer, const char *sign);
bool accept(Lexer *lexer, const char *sign);
void expect(Lexer *lexer, const char *sign);
// Steps through a list after its opening sign: `for (size_t i = 0; more_items(lexer, i, "]"); i++)`.
bool more_items(Lexer *lexer, size_t taken, const char *closing);

// Whether the next token is a number with a fraction or exponent, or inf or nan.
bool at_real(const Lexer *lexer);
bool at_name(const Lexer *lexer);
// A word, or any name in quotes.
char *take_name(Lexer *lexer);
Bytes take_string(Lexer *lexer);
int64_t take_int(Lexer *lexer);
uint64_t take_unsigned(Lexer *lexer);
double take_real(Lexer *lexer);
