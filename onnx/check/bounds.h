// The least size of each symbol at which the model, or a subgraph that may not run, can succeed.
//
// Some shapes have a plain form that holds unless a size is 0, and an exact one that few proofs can use. The first pass
// of inference assumes the plain one, and gives the findings. If it had to assume, further passes give the shapes and
// requirements: they assume nothing, and use the plain form where the bounds prove it.
#pragma once

#include "onnx/check/checker.h"

typedef struct {
    Dim symbol;
    int64_t least;
} Bound;

// What follows from a condition for its symbols.
typedef struct {
    SPAN(Bound) bounds;
    bool suffice; // The condition says no more than they do.
} Implied;

typedef struct {
    Bound bound;
    const Graph *scope; // NULL for the whole model.
    const Node *node;   // The node that demands it.
} KnownBound;

struct Bounds {
    Table known;  // Of KnownBound, by scope and symbol.
    bool exact;   // This pass assumes nothing.
    bool doubted; // In this pass, the bounds did not prove some plain form.
    bool raised;  // This pass has raised a bound.
};

Implied implied_bounds(Arena *arena, const Condition *condition);
// Notes that the node fails below these bounds, unless that follows from an assumption.
void raise_bounds(Site *s, Implied implied);
