// The functions that a condition can call.
#pragma once

#include "onnx/predicate/properties.h"

// NULL if there is none of that name.
const PredicateFunction *find_function(const char *name);
Names function_names(Arena *arena);
Term apply_function(const Subject *subject, const PredicateFunction *function, Term argument);
