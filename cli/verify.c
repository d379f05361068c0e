#include "cli/run.h"

void run_jobs(Run *run, Job *before, Job *after) {
    (void)run, (void)before, (void)after;
}
