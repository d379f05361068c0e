// The language in which targets state their conditions. onnxvet-target(5) describes it.
#pragma once

#include "onnx/dim/dim.h"

typedef enum {
    EXPRESSION_WHOLE,
    EXPRESSION_REAL,
    EXPRESSION_TEXT,
    EXPRESSION_NAME,
    EXPRESSION_LIST,
    EXPRESSION_CALL,
    EXPRESSION_INDEX,
    EXPRESSION_SLICE, // A bound that is left out is NULL.
    EXPRESSION_ARITHMETIC,
    EXPRESSION_COMPARISON,
    EXPRESSION_IN,
    EXPRESSION_NOT,
    EXPRESSION_AND,
    EXPRESSION_OR,
} ExpressionKind;

typedef enum { PLUS, MINUS, TIMES, FLOOR_DIVISION, REMAINDER } Arithmetic;

// What an expression may come to, alone or in lists. They combine as bits.
typedef enum { SORT_NUMBER = 1, SORT_TEXT = 2, SORT_TYPE = 4, SORT_TRUTH = 8, SORT_VALUE = 16, ANY_SORT = 31 } Sort;

typedef struct Expression Expression;
typedef struct PredicateFunction PredicateFunction;

struct Expression {
    ExpressionKind kind;
    Bytes source;
    union {
        int64_t whole;
        double real;
        const char *text; // Of a text or a name.
        const PredicateFunction *function;
        Arithmetic arithmetic;
        Relation relation;
    };
    LIST(const Expression *) parts;
};

// It borrows `source`. If that is malformed, `mistake` says how, and the result is NULL.
const Expression *parse_expression(Arena *arena, const char *source, const char **mistake);
