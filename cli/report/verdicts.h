// What `targets MODEL` prints: one line for each run of releases that say the same.
#pragma once

#include "cli/report/report.h"

void print_verdicts(Sink *sink, Job *job);
