// An earlier JSON report, whose findings are known and fail nothing.
#pragma once

#include "onnx/base/finding.h"
#include "onnx/base/limits.h"
#include "onnx/base/text.h"

typedef struct {
    RuleId rule;
    Severity severity;
    const char *message;
    Location location;
    size_t count;
} KnownFinding;

typedef struct {
    const char *path; // As the report has it.
    LIST(KnownFinding) findings;
    size_t omitted; // Findings that the report counts, and does not list.
    size_t foreign; // Findings of rules that this release lacks.
} KnownModel;

typedef LIST(KnownModel) Baseline;

// Gives the first mistake, or NULL. `contents` stands in for the file if it has data.
const char *read_baseline(Arena *arena, const char *path, Bytes contents, Baseline *baseline);

// Marks the findings that the model had before. Each earlier finding covers one at most. No finding of a file that
// was not read is marked, nor any error if the findings keep their errors. Gives how many earlier ones are gone.
size_t mark_known(const KnownModel *earlier, Findings *findings);
