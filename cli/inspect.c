#include "cli/run.h"

void run_inspect(Run *run) {
    Job job;
    load_job(run, &job, run->options.operands.items[0]);
    check_job(run, &job, (CheckOptions){0});
    check_job_targets(&job);
    if (job.analysis)
        job.inspection = inspect_model(job.analysis);
    finish_job(run, &job);
}
