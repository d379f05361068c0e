// Simplifying a model: rounds of patterns, each of which says that a node equals something simpler.
#pragma once

#include "onnx/rewrite/replace.h"

// What one pattern has done. It lives in the document's arena.
typedef struct {
    const char *name, *summary;
    size_t count;
    Bulk removed;
} PatternTally;

typedef struct {
    Bulk before, after;
    LIST(PatternTally) patterns; // In the order in which they first applied.
} Simplified;

typedef struct Simplifier Simplifier;

// It leaves out the patterns that `skipped` names, and adds what the others do to `done`.
Simplifier *open_simplifier(Rewriter *r, Targets targets, Names skipped, Simplified *done);
void close_simplifier(Simplifier *sim);
// These two need a settled rewriter, and tell whether they changed anything.
// Removes the nodes, initializers and functions that no output needs. It asks for no facts.
bool remove_dead(Simplifier *sim);
// Takes each node in turn, and applies patterns to it until none does. The facts must be those of the model as it is.
bool apply_patterns(Simplifier *sim);

// Each once: those for any operator, then those of the registry's rows.
Names pattern_names(Arena *arena, const Registry *registry);
