// What the names in a condition stand for.
#pragma once

#include "onnx/predicate/term.h"

// The one name in a condition on values.
#define VALUE_WORD "value"

// A word that every node has, or else an attribute or an operand by its name in the signature.
Term term_named(const Subject *subject, const char *name);

typedef struct {
    const char *name;
    Sort sort;
} SortedName;

typedef LIST(SortedName) SortedNames;

// The words, and all names that any version of the operator has. It may be NULL.
void list_node_names(Arena *arena, const Operator *op, SortedNames *names);
