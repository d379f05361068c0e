// The names of a Python expression, and what they become once its lambdas share one function.
#pragma once

#include "onnx/base/table.h"
#include "onnx/base/text.h"

typedef struct Function Function;
struct Function {
    Function *outer;
    Names locals;
    Names captured; // Variables of the outer function's comprehensions, which it must be passed.
};

// A scope is its innermost binding.
typedef struct Binding Binding;
struct Binding {
    Binding *outer;
    Bytes source;
    const char *name;
    const Function *looping; // For a comprehension's variable, the function that holds the comprehension.
    bool is_read;
};

typedef struct {
    Arena *arena;
    Table uses;    // Of each name that is written.
    Table globals; // What the expression takes from outside, as far as it has been read.
} Namer;

// Forgets all names but those that the expression takes from outside.
void restart_naming(Namer *namer, Names parameters);
// A name that nothing else has, until the function's locals are released.
const char *unused_local(Namer *namer, Function *function, Bytes stem);
// For a def's parameter, which keeps its name unless that would hide another's.
const char *shadowing_local(Namer *namer, Function *function, const Binding *scope, Bytes source);
void release_locals(Namer *namer, const Function *function);
Binding *with_binding(Namer *namer, Binding *scope, Bytes source, const char *name);
// What to write where the function reads a name.
const char *resolve_in_scope(Namer *namer, Function *function, Binding *scope, Bytes source);
