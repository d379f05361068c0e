// Tests of cuts and new input shapes as rows.
#pragma once

#include "tests/unit/conversion.h"

typedef struct {
    const char *name, *model;
    // "x=n,3 y=n": the shapes. A word that starts with < is an input of a cut, and one with > an output.
    const char *request;
    // "x: float[n,3] => y: float[n,3] | Relu(x)", with the nodes as in a Rewrite. Or "refused: " and part of a finding.
    const char *expected;
} Reshaping;

Goal goal_of(Arena *arena, const char *request);
void test_reshaping(void **state);
