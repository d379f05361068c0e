// The sizes that are given for symbols.
#pragma once

#include "onnx/check/check.h"

// Binds the symbols whose names are formulas over bound ones, as "past + sequence" is.
void bind_formulas(Analysis *analysis);
// A type with the sizes of bound symbols put in.
Type with_bound_sizes(Arena *arena, Bindings bindings, Type type);
// The same, with the analysis's own bindings.
Type bind_type(const Analysis *analysis, Type type);
// The model's symbols that were given no size.
Names unbound_symbols(const Analysis *analysis);
