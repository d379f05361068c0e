// Reads Python text piece by piece, so that nothing in a string or in brackets is taken for what is outside.
#pragma once

#include "onnx/base/text.h"

typedef LIST(Bytes) Items;

static inline const char *end_of(Bytes code) {
    return code.data + code.length;
}

// The text between two places, without the spaces around it.
Bytes between(const char *start, const char *end);
bool begins(Bytes code, const char *prefix);
bool is_word_character(char c);
bool is_opening(char c);
// Whether a bracket after this character calls or subscripts.
bool ends_operand(char c);

// Passes one piece: a word, a string, brackets with all that they hold, a lambda up to its colon, or a character.
const char *after_piece(const char *at, const char *end);
// The first piece from which the text reads `wanted`, or the end.
const char *find_piece(Bytes code, const char *wanted);
bool has_piece(Bytes code, const char *wanted);
// What the brackets at both ends hold.
Bytes contents_of(Bytes brackets);
// Splits at commas. A comprehension is one item, and a trailing comma adds none.
Items items_of(Arena *arena, Bytes code);
