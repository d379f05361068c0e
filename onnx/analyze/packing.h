// Giving blocks offsets so that those alive at once do not overlap.
#pragma once

#include "onnx/base/list.h"

typedef struct {
    size_t born, dies; // Both steps count.
    int64_t bytes, offset;
} Lifetime;

typedef LIST(Lifetime) Lifetimes;

// The blocks are in the order of their birth. Gives the bytes that they span; `floor` is the least possible.
int64_t pack_blocks(Lifetimes blocks, int64_t floor);
