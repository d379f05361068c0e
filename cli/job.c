// One model's way from its file to the report.
#include "cli/overrides.h"
#include "cli/run.h"
#include "onnx/analyze/fitness.h"
#include "onnx/base/path.h"
#include "onnx/check/misstated.h"
#include "onnx/config/baseline.h"
#include "onnx/proto/external.h"
#include "onnx/proto/import.h"
#include "onnx/repair/outlook.h"

static void fail_access(Job *job, const char *message) {
    job->unusable = true;
    findings_add(&job->findings, (Finding){.rule = RULE_FILE_ACCESS, .message = message});
}

// The report's own file may be the one at fault, so it is not written either.
static void refuse_outputs(Run *run, Job *job, const char *refusal) {
    if (!refusal)
        return;
    fail_access(job, refusal);
    report_drop_file(&run->report);
}

void note_write(Job *job, const char *path, int error) {
    if (error)
        fail_access(job, text(&job->arena, "cannot write %s: %s", path, strerror(error)));
}

void load_job(Run *run, Job *job, const char *path) {
    Settings *settings = settings_for(&run->settings, path);
    *job = (Job){path, settings};
    const ModelSettings *own = model_settings(&run->settings, settings, path);
    job->dims = own->dims;
    job->findings = (Findings){.limit = settings->baseline ? MAX_BASELINE_FINDINGS : 0,
                               .exemptions = &own->exemptions,
                               .ignored = own->ignored,
                               // No error may be ignored in a model that is to be rewritten.
                               .keeps_errors = run->options.output || run->options.python};
    int error = document_load(&job->document, path, &job->findings);
    if (error)
        fail_access(job, text(&job->arena, "cannot read %s: %s", path, strerror(error)));
    refuse_outputs(run, job, enter_model(&run->ledger, path, &job->document));
    if (!job->document.message)
        return;
    job->model = import_model(&job->arena, &job->document);
    job->ir_version = job->model->ir_version;
    EACH (opset, job->model->opsets)
        PUSH(&job->document.arena, job->opsets, *opset);
}

// Then only the findings that outlast the repair are told, and a trial would do the same work first.
static bool is_repaired_next(const Run *run, const Job *job) {
    return run->options.fix && !is_cut((Cut){run->options.inputs, run->options.outputs}) && !job->unusable;
}

// A configuration's sizes would be baked into a model that is converted, and hide from `compare` what else it took.
static void add_configured_sizes(const Run *run, Job *job, Bindings *bindings) {
    if (!(run->options.command->bit & (CHECK | INSPECT | TARGETS)))
        return;
    const Bindings flagged = *bindings;
    EACH (binding, job->dims) {
        bool is_wanted = table_get(&job->model->dims->by_name, binding->symbol);
        EACH (other, flagged)
            is_wanted &= !same_text(other->symbol, binding->symbol);
        if (is_wanted)
            PUSH(&job->arena, *bindings, *binding);
    }
}

void check_job(Run *run, Job *job, CheckOptions options) {
    if (!job->model)
        return;
    options.bindings = read_bindings(run, job->model, run->model_count <= 1);
    add_configured_sizes(run, job, &options.bindings);
    job->analysis = check_model(job->model, &job->settings->registry, options, &job->findings);
    advise_fitting_opset(job->analysis, &job->findings);
    if (!is_repaired_next(run, job))
        mark_fixable(job->analysis, &job->findings);
}

void check_job_targets(Job *job) {
    if (job->analysis)
        check_targets(job->settings->targets, job->analysis, BEFORE_CONVERTING, &job->findings);
}

void save_job(Run *run, Job *job, SaveOptions options) {
    const char *path = run->options.output;
    if (job_is_ok(job))
        refuse_outputs(run, job,
                       enter_data_output(&run->ledger, path, data_file_to_write(&job->document, path, options)));
    if (!job_is_ok(job))
        return;
    const char *failure = document_save(&job->document, path, options, &job->findings);
    if (failure)
        fail_access(job, failure);
    if (!job_is_ok(job))
        return;
    job->written = path;
    Names locations = is_stream(path) ? (Names){0} : data_locations(&job->arena, &job->document);
    EACH (location, locations)
        PUSH(&job->arena, job->data_files, path_beside(&job->arena, path, *location));
}

void finish_job(Run *run, Job *job) {
    report_job(&run->report, job);
    findings_free(&job->findings);
    document_free(&job->document);
    arena_free(&job->arena);
}
