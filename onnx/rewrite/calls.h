// Expanding the calls of local functions.
#pragma once

#include "onnx/rewrite/rewriter.h"

// Whether expanding every call adds at most MAX_EXPANDED_NODES nodes.
bool can_expand(const Model *model);
// Puts each function's nodes in place of its calls, and removes the functions. `subgraphs` gets those that came out
// of functions: they still declare what they did there. Past a limit it fails, with part of its work done.
bool inline_functions(Rewriter *r, GraphList *subgraphs);
// Gives each call of the chosen functions, and of those that call them, a function of its own with the call's
// attributes put in. `chosen` is by function id, and NULL chooses all. Past a limit it fails, and changes nothing.
bool specialize_functions(Rewriter *r, bool *chosen);

// A model whose functions are specialized only while it is being read.
typedef struct {
    Analysis *analysis; // Of the model as it stands now.
    Rewriter *r;        // NULL if it is not specialized, as that passed a limit or left it invalid.
    Trial trial;
} SpecializedView;

SpecializedView open_specialized_view(Analysis *analysis);
// Leaves the model as it was.
void close_specialized_view(SpecializedView view);
