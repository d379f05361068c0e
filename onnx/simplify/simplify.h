// Simplifying a model: rounds of patterns, each of which says that a node equals something simpler.
#pragma once

#include "onnx/rewrite/replace.h"
#include "onnx/simplify/summary.h"

typedef struct Simplifier Simplifier;

// It leaves out the patterns that `skipped` names, and adds what the others do to `done`.
Simplifier *open_simplifier(Rewriter *r, Targets targets, Names skipped, bool awaits_precision, Simplified *done);
// Whether some pattern was left undone for lack of time or memory.
bool has_met_limit(const Simplifier *sim);
void close_simplifier(Simplifier *sim);
// These two need a settled rewriter, and tell whether they changed anything.
// Removes the nodes, initializers and functions that no output needs. It asks for no facts.
bool remove_dead(Simplifier *sim);
// Takes each node in turn, and applies patterns to it until none does. The facts must be those of the model as it is.
bool apply_patterns(Simplifier *sim);
