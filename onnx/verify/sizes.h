// Sizes for the symbols of two models, at which both take the same inputs.
#pragma once

#include "onnx/verify/verify.h"

// What a size seems to count, by its name and its place.
typedef enum { BATCH_AXIS, LENGTH_AXIS, IMAGE_AXIS, CACHE_AXIS, TOTAL_AXIS, AXIS_KIND_COUNT } AxisKind;

typedef struct {
    int64_t sizes[TOTAL_AXIS];
    bool are_distinct; // Two lengths differ, and so do a height and a width.
} SizeWish;

typedef struct Sizes Sizes;

// NULL, with the reason in `conflict`, if no inputs fit both.
Sizes *match_sizes(Arena *arena, const Verification *request, const char **conflict);
// Takes the sizes nearest to the wish that meet what both models require; or else as much of that as it can.
void choose_sizes(Sizes *sizes, SizeWish wish);
// At the chosen sizes; -1 if it is not known.
int64_t size_value(const Sizes *sizes, Role role, Dim dim);
// That of the first axis of a kind, or 0.
int64_t size_of_kind(const Sizes *sizes, AxisKind kind);
Bindings chosen_sizes(Arena *arena, const Sizes *sizes);
// Whether a caller must feed it, or does.
bool is_fed(const Verification *request, const Value *input);
