// How many multiply-adds a model takes.
#pragma once

#include "onnx/analyze/tally.h"
#include "onnx/check/check.h"

// The multiply-adds of the main graph, with the functions that it calls.
typedef struct {
    Dim *by_node;                   // By index.
    Dim formula;                    // Their sum.
    Dim *by_run;                    // By index: one run of the node's costliest subgraph.
    int64_t total;                  // The sum over the nodes whose count is a number.
    size_t uncounted;               // The nodes that have no number.
    Dim known;                      // The sum of the numbers and formulas.
    size_t unknown;                 // The nodes that have no formula either.
    Tallies by_operator, by_module; // The costliest first.
} Cost;

const Cost *count_cost(Analysis *analysis);
