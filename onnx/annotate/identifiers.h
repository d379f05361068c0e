// Python identifiers for a model's names. Nothing but ASCII letters, digits and _ comes through.
#pragma once

#include "onnx/base/table.h"
#include "onnx/base/text.h"

typedef struct {
    Arena *arena;
    Table taken; // Each with the last number that was appended to it.
} Identifiers;

// The words of `reserved` are taken from the start.
Identifiers new_identifiers(Arena *arena, const char *reserved);
bool is_taken(const Identifiers *identifiers, const char *name);
// Takes the names that an expression binds or uses, so that no value gets one.
void reserve_names_in(Identifiers *identifiers, const char *expression);
// The keys of release 0.1.0's weights come from these two, so their results must not change.
const char *plain_name(Arena *arena, const char *name);
const char *new_identifier(Identifiers *identifiers, const char *name);
// The stem, which must be an identifier, or else the stem, the joint and a number from 2 on.
const char *numbered_identifier(Identifiers *identifiers, const char *stem, const char *joint);

// Finds the next name in a Python expression that is no attribute and not in a string or a comment. Gives its length,
// or 0.
size_t next_name(const char **at);
// Whether next_name finds that name in it.
bool mentions_name(const char *code, const char *name);
// The position of the input that a name such as x2 stands for, or SIZE_MAX.
size_t input_position(const char *name, size_t length);
// The same for the size that a name such as size_2 stands for.
size_t size_position(const char *name, size_t length);
// Gives what is to stand for a name, or NULL to keep it. `before` is the new text so far, and the expression goes on
// after the name. It may raise `length` to replace more.
typedef const char *(*Renamer)(void *context, Bytes before, const char *name, size_t *length);
const char *with_names_replaced(Arena *arena, const char *expression, Renamer renamer, void *context);
// The expression with `name` wherever it reads an input, such as "x0".
const char *with_input_named(Arena *arena, const char *expression, const char *input, const char *name);
