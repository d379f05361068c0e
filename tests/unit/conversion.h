// Tests of adapters and patterns as rows. tests/reference/convert.py and adapters.py run converted models for their
// numbers.
#pragma once

#include "onnx/convert/convert.h"
#include "tests/unit/support.h"

typedef struct {
    const char *name, *model;
    int opset;
    // The main graph's nodes after the conversion, with attributes and small constant inputs:
    // "Unsqueeze(b, [1]) Add(a, _)", where _ is an earlier node's output. A * stands for any text.
    // For a refusal, "refused: " and a part of its message.
    const char *expected;
    const char *domain; // Of `opset`; NULL for ai.onnx.
} Rewrite;

// Also holds each output's type and shape to what they were.
void test_rewrite(void **state);
#define RUN_REWRITES(rewrites) RUN_ROWS(rewrites, test_rewrite)

// A row for the patterns, which are all applied. `expected` is as in a Rewrite.
typedef struct {
    const char *name, *model, *expected;
} Simplification;

void test_simplification(void **state);
#define RUN_SIMPLIFICATIONS(rows) RUN_ROWS(rows, test_simplification)

// The same rows for `convert --standard`. No operator of ONNX Runtime's own may stay.
typedef Simplification Lowering;

#define MICROSOFT_OPSET(version) IMPORTS("\"\": " #version ", \"com.microsoft\": 1")

void test_lowering(void **state);
#define RUN_LOWERINGS(rows) RUN_ROWS(rows, test_lowering)

// A row for `convert --target`, at the model's own opset. `limits` are members of a target file.
typedef struct {
    const char *name, *model, *limits, *expected;
} Workaround;

#define CONDITIONS(...) "\"conditions\": [" __VA_ARGS__ "]"
#define ONLY_IF(op_type, require) "{\"operators\": [\"" op_type "\"], \"require\": \"" require "\"}"
#define NEEDS(op_type, require) CONDITIONS(ONLY_IF(op_type, require))
#define LACKS(op_type) "\"forbidden_operators\": [\"" op_type "\"]"

void test_workaround(void **state);
#define RUN_WORKAROUNDS(rows) RUN_ROWS(rows, test_workaround)
// It lives in the registry's arena.
Target *target_with(Registry *registry, const char *limits);

// Converts a checked model in place.
const Conversion *convert_checked(Checked *checked, Goal goal);
// Simplifies with every other pattern skipped.
Simplified *simplify_only_by(Checked *checked, const char *pattern);
const char *nodes_text(Checked *checked, const Graph *graph);
