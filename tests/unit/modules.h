// Tests of written modules that are rows.
#pragma once

#include "tests/unit/support.h"

typedef struct {
    const char *name, *model;
    const char *holds; // Part of the source, in which * stands for any text.
    const char *lacks; // Or NULL.
    const char *state; // The types of the stored tensors, in order; or NULL.
} ModuleCase;

void test_module(void **state);
#define RUN_MODULES(cases) RUN_ROWS(cases, test_module)
