// The equation of an Einsum, and the sizes that a node's inputs give to its letters.
#pragma once

#include "onnx/check/site.h"

// Stands for "..." in a term.
#define ELLIPSIS '.'
// Tables are indexed by a letter's ASCII code.
enum { LETTER_CODES = 128 };

// A term is a string of letters with at most one ELLIPSIS, and has at most MAX_RANK letters.
typedef struct {
    Names inputs;
    const char *output; // Worked out if the equation has no "->".
} Equation;

typedef struct {
    Dim letters[LETTER_CODES]; // 1 for those that are not used, so the product of all counts the multiplications.
    Shape ellipsis;            // Unknown if an input that has one is of unknown rank.
} EinsumSizes;

// Gives what is wrong, as words that follow "the equation", or NULL.
const char *parse_equation(Arena *arena, Bytes source, Equation *equation);
// These report the node's fault, and give false then.
bool read_equation(Site *s, Equation *equation);
bool bind_equation(Site *s, const Equation *equation, EinsumSizes *sizes);
Shape term_shape(Arena *arena, const char *term, const EinsumSizes *sizes);
