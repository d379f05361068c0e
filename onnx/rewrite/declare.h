// Changing the types and shapes that a model declares.
#pragma once

#include "onnx/rewrite/rewriter.h"

// `shape` may be short-lived.
void restate_shape(Rewriter *r, Declaration *declaration, StatedShape shape);
// Declares the value's inferred type, which must be complete. The names of sizes stay where inference has no number,
// and with `keeps_sizes` so do the numbers.
void renew_declaration(Rewriter *r, Declaration *declaration, bool keeps_sizes);

// Puts a size in place of a symbol, in every declaration.
void fix_size(Rewriter *r, Binding binding);

// The next two leave functions alone: their values differ from call to call, and runtimes would hold every call to
// one declaration. The main graph's outputs keep the names of their symbolic sizes, as part of its interface.

// Declares each node output's inferred type. Declared sizes stay where inference knows no better.
void declare_inferred_types(Rewriter *r);
// Replaces the shapes that are declared by the inferred ones. A size that is not inferred is dropped as stale.
void refresh_declared_types(Rewriter *r);

// Leaves unstated the sizes of results that inference contradicts, and the negative ones. A rewrite can bring to light
// that they were never true.
void drop_false_sizes(Rewriter *r);

// Takes from the declarations of a subgraph's inputs and outputs what `analysis` contradicts, and the names of sizes
// that it does not bear out.
void fit_interface(Rewriter *r, const Graph *graph, const Analysis *analysis);
