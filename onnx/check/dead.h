// What is dead: a node that has no effect, and none of whose results is needed.
#pragma once

#include "onnx/registry/registry.h"

// Sets `has_effects` of each subgraph and function of a model within its limits. A rewriter keeps it up from then on.
void find_effects(const Model *model);
// Whether a node may be there for more than its results. ONNX's own operators never are; others, unless they are pure.
bool has_effects(const Node *node);
// `needed` is by value id. With NULL, a value is needed if anything reads it.
bool has_needed_result(const Node *node, const bool *needed);
bool is_dead(const Node *node, const bool *needed);
// What refers to values by their names, so that no value is known to be dead: "its training graphs". NULL if nothing.
const char *user_of_names(const Model *model);
