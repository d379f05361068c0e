#include "cli/run.h"

void annotate_job(Run *run, Job *job) {
    if (!job_is_ok(job))
        return;
    // What is stored must hold at every size, since the model's inputs stay symbolic.
    Analysis *general = job->analysis;
    if (general->options.bindings.count) {
        Findings repeated = {0};
        general = check_model(job->model, &job->settings->registry, (CheckOptions){0}, &repeated);
        findings_free(&repeated);
    }
    job->coverage = annotate_model(general);
    if (run->options.shapes)
        store_inferred_types(general);
    save_job(run, job, (SaveOptions){0});
}

void run_annotate(Run *run) {
    Job job;
    load_job(run, &job, run->options.operands.items[0]);
    check_job(run, &job, (CheckOptions){0});
    annotate_job(run, &job);
    finish_job(run, &job);
}
