#include "cli/run.h"

void check_job_weights(Run *run, Job *job) {
    (void)run, (void)job;
}
