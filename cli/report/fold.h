// Which findings the text report prints, where one rule has many.
#pragma once

#include "cli/report/report.h"

typedef struct {
    bool is_hidden;
    const char *rest; // After the last that is printed of its kind: "197 more errors like this, at Add x150, Mul x47".
} FindingFold;

// One for each of the job's findings.
FindingFold *fold_findings(Job *job, const Options *options);
