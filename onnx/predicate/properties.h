// The functions with which a condition asks about a value.
#pragma once

#include "onnx/predicate/term.h"

// It has one of the two. `of_value` goes through lists item by item.
struct PredicateFunction {
    const char *name;
    Term (*of_value)(const Subject *, const Value *);
    Term (*of_term)(const Subject *, Term);
    Sort gives;
    bool asks_of_sizes; // A finding then shows the shape.
};

typedef SPAN(PredicateFunction) PredicateFunctions;

extern const PredicateFunctions value_properties;
