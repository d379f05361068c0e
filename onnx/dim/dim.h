// Dimensions: integers, or canonical expressions over the symbolic sizes of a model's inputs.
// Symbols may be 0. What overflows, divides by zero or outgrows the limits is unknown, and unknown spreads.
#pragma once

#include "onnx/base/table.h"
#include "onnx/base/text.h"

typedef struct Expr Expr;

// `value` plus an interned expression, which is NULL for a constant.
typedef struct {
    const Expr *expr;
    int64_t value;
} Dim;

typedef SPAN(Dim) Dims;

// Owns a model's symbols and expressions. Ready for use once it has an arena.
typedef struct {
    Arena *arena;
    Names symbols;
    Table by_name, atoms, products, sums;
} DimPool;

typedef enum { NO, YES, MAYBE } Truth;
typedef enum { EQUAL, NOT_EQUAL, LESS, AT_MOST, GREATER, AT_LEAST } Relation;

extern const Expr unknown_expr;
#define UNKNOWN_DIM ((Dim){&unknown_expr, 0})

static inline Dim dim_of(int64_t value) {
    return (Dim){NULL, value};
}

static inline bool dim_is_constant(Dim dim) {
    return !dim.expr;
}

static inline bool dim_is_known(Dim dim) {
    return dim.expr != &unknown_expr;
}

static inline bool dim_is(Dim dim, int64_t value) {
    return !dim.expr && dim.value == value;
}

// Whether both are known and have the same form.
static inline bool dim_same(Dim a, Dim b) {
    return a.expr == b.expr && a.value == b.value && dim_is_known(a);
}

// The symbol of that name, made if it is new.
Dim dim_symbol(DimPool *pool, const char *name);
// Unknown if there is no such symbol.
Dim dim_find_symbol(const DimPool *pool, const char *name);
// The name of the symbol that a dimension is, or NULL if it is anything else.
const char *dim_symbol_name(Dim dim);

Dim dim_add(Dim a, Dim b);
Dim dim_sub(Dim a, Dim b);
Dim dim_mul(Dim a, Dim b);
// Division and remainder round as Python's `//` and `%` do.
Dim dim_div(Dim a, Dim b);
Dim dim_mod(Dim a, Dim b);
Dim dim_ceil_div(Dim a, Dim b);
Dim dim_min(Dim a, Dim b);
Dim dim_max(Dim a, Dim b);
// The size to which two sizes broadcast, given that they do.
Dim dim_broadcast(Dim a, Dim b);
// As Python's `a or b`, for sizes: `b` where `a` is 0.
Dim dim_or(Dim a, Dim b);
// Simplifies a sum of clamped parts: `min(3,n) + max(0,n-3)` gives `n`. Any other sum stays as it is.
Dim dim_rejoined(Dim sum);
// With every symbol raised by 1. What is proven of the result holds of `dim` for all inputs that are not empty.
Dim dim_unless_empty(Dim dim);

static inline Dim dim_plus(Dim a, int64_t b) {
    return dim_add(a, dim_of(b));
}

static inline Dim dim_times(Dim a, int64_t b) {
    return dim_mul(a, dim_of(b));
}

// Whether the division is proven to leave no rest.
static inline bool dim_divides(Dim part, Dim whole) {
    return dim_same(dim_mul(dim_div(whole, part), part), whole);
}

// YES or NO only if that holds for all values of the symbols.
Truth dim_compare(Dim a, Relation relation, Dim b);

static inline bool dim_proves(Dim a, Relation relation, Dim b) {
    return dim_compare(a, relation, b) == YES;
}

// In Python's syntax; "?" if unknown.
void append_dim(Buffer *out, Dim dim);
const char *dim_text(Arena *arena, Dim dim);
