// The baselines of a run of `check`, and which of their entries belongs to which model.
#pragma once

#include "cli/run.h"

// By the path of their file. Ready for use when zeroed.
typedef Table Baselines;

// Reads the baseline of each model. A mistake in one is a usage error.
Baselines open_baselines(Run *run, Names models);
// Marks the job's known findings, if it has a baseline.
void apply_baseline(const Baselines *baselines, Job *job);
