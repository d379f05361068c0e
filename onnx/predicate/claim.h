// Statements that may be true, false, or hang on the sizes of a model's inputs.
#pragma once

#include "onnx/dim/condition.h"

// With MAYBE, it cannot hold unless all its `needs` do.
typedef struct {
    Truth truth;
    SPAN(Condition) needs;
    bool is_exact; // It holds wherever they do.
} Claim;

#define UNKNOWN_CLAIM ((Claim){MAYBE})

static inline Claim claim_of(bool holds) {
    return (Claim){holds ? YES : NO};
}

Relation opposite_relation(Relation relation);
Claim comparison_claim(Arena *arena, Comparison comparison);
// Past MAX_ALTERNATIVES or MAX_CLAIM_NEEDS, these forget needs, which is always safe.
Claim claim_and(Arena *arena, Claim a, Claim b);
Claim claim_or(Arena *arena, Claim a, Claim b);
Claim claim_not(Arena *arena, Claim claim);
