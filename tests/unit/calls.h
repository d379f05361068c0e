// Tests of PyTorch calls as rows. tests/reference/calls.py runs each row's call against ONNX Runtime.
#pragma once

#include "tests/unit/support.h"

typedef struct {
    const char *name, *model;
    // The call of the main graph's last node, where F. is torch.nn.functional. and * stands for any text.
    // If there is none, "no call: " and a part of the note.
    const char *expected;
    const char *equivalent; // Unless NULL.
} CallCase;

void test_call(void **state);
#define RUN_CALLS(cases) RUN_ROWS(cases, test_call)
