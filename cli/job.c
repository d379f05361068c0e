// One model's way from its file to the report.
#include "cli/run.h"

static void fail_access(Job *job, const char *message) {
    job->unusable = true;
    findings_add(&job->findings, (Finding){.rule = RULE_FILE_ACCESS, .message = message});
}

void note_write(Job *job, const char *path, int error) {
    if (error)
        fail_access(job, text(&job->arena, "cannot write %s: %s", path, strerror(error)));
}

void load_job(Run *run, Job *job, const char *path) {
    Settings *settings = settings_for(&run->settings, path);
    // No error may be ignored in a model that is to be rewritten.
    *job =
        (Job){path, settings,
              .findings = {.ignored = settings->ignored, .keeps_errors = run->options.output || run->options.python}};
    int error = document_load(&job->document, path, &job->findings);
    if (error)
        fail_access(job, text(&job->arena, "cannot read %s: %s", path, strerror(error)));
    if (!job->document.message)
        return;
    job->model = import_model(&job->arena, &job->document);
    job->ir_version = job->model->ir_version;
    EACH (opset, job->model->opsets)
        PUSH(&job->document.arena, job->opsets, *opset);
}

void check_job(Run *run, Job *job, CheckOptions options) {
    if (!job->model)
        return;
    options.bindings = read_bindings(run, job->model, run->model_count <= 1);
    job->analysis = check_model(job->model, &job->settings->registry, options, &job->findings);
}

void check_job_targets(Job *job) {
    if (job->analysis)
        EACH (target, job->settings->targets)
            check_target(*target, job->analysis, &job->findings);
}

void save_job(Run *run, Job *job, SaveOptions options) {
    if (!job_is_ok(job))
        return;
    const char *failure = document_save(&job->document, run->options.output, options, &job->findings);
    if (failure)
        fail_access(job, failure);
    job->written = job_is_ok(job) ? run->options.output : NULL;
}

void finish_job(Run *run, Job *job) {
    report_job(&run->report, job);
    findings_free(&job->findings);
    document_free(&job->document);
    arena_free(&job->arena);
}
