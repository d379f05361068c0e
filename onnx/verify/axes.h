// Axes for the symbols of two models, at which both take the same inputs.
#pragma once

#include "onnx/verify/verify.h"

// What a size seems to count, by its name and its place.
typedef enum { BATCH_AXIS, LENGTH_AXIS, IMAGE_AXIS, CACHE_AXIS, TOTAL_AXIS, AXIS_KIND_COUNT } AxisKind;

typedef struct {
    int64_t sizes[TOTAL_AXIS];
    bool are_distinct; // Two lengths differ, and so do a height and a width.
} SizeWish;

typedef struct Axes Axes;

// NULL, with the reason in `conflict`, if no inputs fit both.
Axes *match_axes(Arena *arena, const Verification *request, const char **conflict);
// Takes the sizes nearest to the wish that meet what both models require; or else the wish itself.
void choose_sizes(Axes *axes, SizeWish wish);
// Has later choices differ from the present one, where they can. Gives a copy that keeps the present one.
Axes *shun_chosen_sizes(Axes *axes);
// At the chosen sizes; -1 if it is not known.
int64_t size_value(const Axes *axes, Role role, Dim dim);
// That of the first axis of a kind, or 0.
int64_t size_of_kind(const Axes *axes, AxisKind kind);
Bindings chosen_sizes(Arena *arena, const Axes *axes);
