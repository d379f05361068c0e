// Expressions that parse, and cannot mean what their writer meant. They would pass or fail every model in silence.
#pragma once

#include "onnx/predicate/words.h"

// What is wrong with it as a condition, or NULL. With `is_open`, a name that is not listed may be anything.
const char *mistake_in(Arena *arena, const Expression *condition, SortedNames names, bool is_open);
