// What the readers of an input tell about its legal elements.
#pragma once

#include "onnx/verify/axes.h"

typedef struct {
    int64_t table_size; // The least of what it indexes, or 0.
    Strings words;      // The longest list of strings that a node on its way holds.
} Hint;

// By the id of a value of the first model, at the chosen sizes.
const Hint *gather_hints(Arena *arena, const Analysis *analysis, const Axes *axes);

typedef LIST(Reals) NumberLists;

// The floats that nodes of ai.onnx.ml list, such as a tree's thresholds. No list is empty.
NumberLists listed_numbers(Arena *arena, const Analysis *analysis);
