// Counting nodes and their multiply-adds by name.
#pragma once

#include "onnx/base/list.h"
#include "onnx/base/table.h"

// The nodes that share a name: that of their operator, or of their PyTorch module.
typedef struct {
    const char *name;
    size_t nodes;
    int64_t macs;
} Tally;

typedef LIST(Tally) Tallies;

// Collects tallies by name: `Tallier tallier = {.arena = arena};`.
typedef struct {
    Arena *arena;
    Table by_name;
    LIST(Tally *) found;
} Tallier;

void tally(Tallier *tallier, const char *name, int64_t macs);
// By falling multiply-adds, then by falling count.
Tallies sorted_tallies(const Tallier *tallier);
