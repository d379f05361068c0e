// The functions that a condition can call.
#pragma once

#include "onnx/predicate/term.h"

// It has one of the two. `of_value` goes through lists item by item.
struct PredicateFunction {
    const char *name;
    Term (*of_value)(const Subject *, const Value *);
    Term (*of_term)(const Subject *, Term);
    bool gives_truth;
};

// NULL if there is none of that name.
const PredicateFunction *find_function(const char *name);
Names function_names(Arena *arena);
Term apply_function(const Subject *subject, const PredicateFunction *function, Term argument);
