// Replacing calls of local functions. The document gets a new message, to be imported; the old one stays whole.
#pragma once

#include "onnx/ir/graph.h"

// Whether replacing every call adds at most MAX_EXPANDED_NODES nodes.
bool can_expand(const Model *model);
// Puts each function's nodes in place of its calls. `copy_op` is the operator that passes a value on.
// Gives the subgraphs that came out of functions, for `is_inlined`. They declare what they did there.
Table inline_functions(const Model *model, const char *copy_op);
bool is_inlined(const Table *subgraphs, const Graph *graph);
// Gives each call of the chosen functions, and of those that call them, a function of its own with the call's
// attributes put in. `chosen` is by function id.
void specialize_functions(const Model *model, bool *chosen);
// By function id: those whose calls pass attributes or leave inputs out. NULL if there are none.
bool *varying_functions(const Model *model);
