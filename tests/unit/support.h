// What the unit tests share: models from text, and tests that are rows.
#pragma once

#include "mapping/mapping.h"
#include "onnx/check/check.h"
#include "onnx/convert/convert.h"
#include "onnx/proto/import.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

// A model's text starts with one of these, or with its graph's inputs: then it imports the newest opsets.
#define IMPORTS(opsets) "<ir_version: 13, opset_import: [" opsets "]> g "
#define OPSET(version) IMPORTS("\"\": " #version)
#define ML_OPSET(version) IMPORTS("\"\": 18, \"ai.onnx.ml\": " #version)

typedef struct {
    Arena arena, model_arena;
    Document document;
    Findings findings;
    Registry registry;
    Model *model; // NULL if it did not load.
    Analysis *analysis;
} Checked;

// Loads and checks a model in ONNX's text syntax.
void check_text(Checked *checked, const char *source, CheckOptions options);
void check_bytes(Checked *checked, const char *path, Bytes bytes, CheckOptions options);
// The same for one that has its registry already.
void check_with_registry(Checked *checked, const char *path, Bytes bytes, CheckOptions options);
void checked_free(Checked *checked);
// The rules of its errors and warnings, if it has any. Else the types of its outputs, then what it requires:
// "float[n,h//2], int64[2] if h % 2 == 0". Outputs need no declared type.
const char *summarize(Checked *checked);

typedef struct {
    const char *name, *model, *expected;
    const char *message; // Some finding's message or help has this in it.
} Case;

// Runs `test` once for each row, which starts with its name.
int run_rows(const char *group, const void *rows, size_t count, size_t size, CMUnitTestFunction test);
#define RUN_ROWS(rows, test) run_rows(__FILE__, rows, COUNT(rows), sizeof *(rows), test)
// Holds a Case's summary against what it expects.
void test_case(void **state);
#define RUN_CASES(cases) RUN_ROWS(cases, test_case)

void assert_contains(const char *whole, const char *part);
// In the pattern, * stands for any text.
void assert_matches(const char *string, const char *pattern);
// Saves the model in the folder $SAVE_MODELS_TO, if that is set, for the scripts in tests/reference to run.
void save_on_request(Checked *checked, const char *name, const char *suffix);
// Every finding, a line each.
const char *findings_text(Arena *arena, const Findings *findings);
