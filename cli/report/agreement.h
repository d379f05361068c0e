// How far the outputs of two models lie apart, in text and JSON.
#pragma once

#include "cli/report/report.h"

// "ran in ONNX Runtime 1.26.0 at batch=2 and at batch=3: the same within 1e-4".
const char *agreement_text(Arena *arena, const Agreement *agreement);
// A row for each output, below a row of titles. It is empty if nothing was run.
Grid agreement_grid(Arena *arena, const Agreement *agreement);
void print_agreement(Sink *sink, Arena *arena, const Agreement *agreement);
cJSON *agreement_json(const Agreement *agreement);
