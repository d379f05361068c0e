// The inputs of one run: those that were given, and seeded ones for the rest.
#pragma once

#include "onnx/verify/hints.h"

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

typedef struct {
    Flavour flavour;
    size_t run; // From 0. Each has other numbers.
    bool flips; // The switches have their other value.
} Draw;

// At the chosen sizes.
Feeds make_feeds(Arena *arena, const Verification *request, const Axes *axes, Draw draw);
// A switch is a lone boolean that is not given. It often chooses a branch. NULL if there is none.
const char *first_switch(const Verification *request);
