// What symbolic dimensions must meet.
#pragma once

#include "onnx/base/limits.h"
#include "onnx/dim/dim.h"

typedef struct {
    Dim left;
    Relation relation;
    Dim right;
} Comparison;

// Holds if any of its comparisons does.
typedef struct {
    size_t count;
    Comparison any[MAX_ALTERNATIVES];
} Condition;

#define ANY_OF(...) ((Condition){COUNT(((const Comparison[]){__VA_ARGS__})), {__VA_ARGS__}})

// Rewrites a condition as plainly as it can. With MAYBE, it is left empty if it involves what is unknown.
Truth simplify_condition(Condition *condition);

bool condition_is_known(const Condition *condition);

// The first few distinct symbols of some dimensions.
typedef struct {
    size_t count;
    Dim items[MAX_LISTED_SYMBOLS];
} Symbols;

void list_symbols(Symbols *symbols, Dim dim);
Symbols symbols_of(const Condition *condition);

// Gives what is to stand in place of a symbol.
typedef Dim (*SymbolMap)(Dim symbol, const void *context);
Dim dim_map(Dim dim, SymbolMap map, const void *context);
Condition condition_map(Condition condition, SymbolMap map, const void *context);
Truth condition_with(const Condition *condition, SymbolMap map, const void *context);
Truth condition_at(const Condition *condition, Dim symbol, Dim value);
// A dimension with `value` in place of a symbol.
Dim dim_substitute(Dim dim, Dim symbol, Dim value);
// A dimension as plain as it can be written where a symbol is at least `lowest`.
Dim dim_given_bound(Dim dim, Dim symbol, Dim lowest);
// Whether a condition is proven for a symbol of 0 and for all greater ones, each on their own.
bool holds_by_cases(const Condition *condition);
// Whether it only spells out which empty inputs fit, by way of dim_or.
bool is_about_empty_inputs(const Condition *condition);
// Whether `question` holds wherever `fact` does, or fails there.
Truth comparison_given(Comparison fact, Comparison question);
// In Python's syntax.
const char *condition_text(Arena *arena, const Condition *condition);
