// Shape rules that users write: each operand's shape as formulas, such as ["...", "2*width"].
#pragma once

#include "onnx/check/site.h"

// Stands for any number of axes, the same in every shape of the rule.
#define ANY_AXES "..."

typedef struct {
    bool stated;
    Names sizes;
} ShapeFormula;

// In an input's shape, a name that is neither an attribute nor met before takes that size.
struct ShapeRule {
    ShapeFormula *inputs, *outputs; // One for each formal.
    const char *macs;               // For each element of the axes that ANY_AXES stands for; or NULL.
};

// A row's `infer`, for a row with a `shape_rule`.
void infer_by_formulas(Site *s);
Dim macs_by_formula(Site *s);

// Gives the size that a name stands for. False if there is no such name.
typedef bool (*NameLookup)(void *context, const char *name, Dim *size);
// Evaluates whole numbers and names under + - * // %, min, max and parentheses. `mistake` is set if it is malformed.
Dim evaluate_formula(Arena *arena, const char *formula, NameLookup lookup, void *context, const char **mistake);
// Whether a formula is a name alone.
bool is_plain_name(const char *formula);
