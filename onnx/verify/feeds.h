// The inputs of one run: those that were given, and seeded ones for the rest.
#pragma once

#include "onnx/verify/axes.h"

// Each is likelier to be legal than the one before, and tells less.
typedef enum {
    VARIED,   // Floats of either sign, indices from the whole table, masks with padding.
    POSITIVE, // Floats up to 1, indices up to 1, other integers 1.
    ZEROS,    // The same floats, and integers 0.
    FLAVOUR_COUNT
} Flavour;

typedef struct {
    NamedData models[ROLE_COUNT];
    const char *failure; // Why there are none.
} Feeds;

// At the chosen sizes. `run` counts from 0, and gives other numbers.
Feeds make_feeds(Arena *arena, const Verification *request, const Axes *axes, Flavour flavour, size_t run);
