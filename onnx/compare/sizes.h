// Finding sizes that meet some conditions. What is found is a proof; that nothing is found is none.
#pragma once

#include "onnx/dim/condition.h"

typedef LIST(Condition) Conditions;

typedef struct {
    int64_t value;
    int reluctance; // Of two symbols, the less reluctant one is changed.
} Size;

// A size for each symbol of a pool.
typedef struct {
    Table by_symbol;
} Sizes;

Sizes uniform_sizes(Arena *arena, const DimPool *pool, int64_t value);
Size *size_of_symbol(const Sizes *sizes, const char *symbol);
// A constant, or unknown.
Dim size_at(const Sizes *sizes, Dim size);
// Changes few sizes, by little and to no less than `lowest`, until the conditions and the goals all hold.
bool fit_sizes(Sizes *sizes, int64_t lowest, Conditions conditions, Conditions goals);
