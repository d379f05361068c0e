// What `compare --run` and `convert --verify` share.
#pragma once

#include "cli/run.h"
#include "onnx/verify/verify.h"

// Reads the options and the given inputs, and finds the runtime. Any mistake is a usage error.
// Without --run or --verify it gives NULL.
Verification *prepare_verification(Run *run);
// The job's file, if the runtime can load that as it is; or NULL.
const char *loadable_file(const Job *job);
// The findings and the agreement go to the job.
void verify_job(Job *job, Verification *request, Subject before, Subject after);
