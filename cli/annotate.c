#include "cli/run.h"
#include "onnx/base/path.h"
#include "onnx/module/module.h"

// What is stored must hold at every size, since the model's inputs stay symbolic.
static Analysis *general_analysis(Job *job) {
    if (!job->analysis->options.bindings.count)
        return job->analysis;
    Findings repeated = {0};
    Analysis *analysis = check_model(job->model, &job->settings->registry, (CheckOptions){0}, &repeated);
    findings_free(&repeated);
    return analysis;
}

// The drafts are finished before the annotated model is saved, and named after it.
static void write_with_program(Run *run, Job *job, const Program *program) {
    const char *paths[] = {weights_path(&job->arena, run->options.python), run->options.python};
    Output *outputs[COUNT(paths)];
    for (size_t i = 0; i < COUNT(paths); i++)
        outputs[i] = output_open(&job->arena, paths[i]);
    write_safetensors(program, outputs[0]);
    output_write(outputs[1], program->source, strlen(program->source));
    for (size_t i = 0; i < COUNT(paths) && job_is_ok(job); i++)
        note_write(job, paths[i], output_finish(outputs[i], false));
    if (run->options.output)
        save_job(run, job, (SaveOptions){0});
    for (size_t i = 0; i < COUNT(paths); i++) {
        if (job_is_ok(job))
            note_write(job, paths[i], output_commit(outputs[i]));
        output_discard(outputs[i]);
    }
    job->python = job_is_ok(job) ? paths[1] : NULL;
    job->weights = job_is_ok(job) ? paths[0] : NULL;
}

void annotate_job(Run *run, Job *job) {
    if (!job_is_ok(job))
        return;
    Analysis *general = general_analysis(job);
    const char *python = run->options.python;
    Program program =
        python ? write_program(&job->arena, general, file_name_of(weights_path(&job->arena, python)), &job->findings)
               : (Program){0};
    job->coverage = annotate_model(general);
    if (run->options.shapes)
        store_inferred_types(general);
    if (program.source)
        write_with_program(run, job, &program);
    else
        save_job(run, job, (SaveOptions){0});
}

void run_annotate(Run *run) {
    Job job;
    load_job(run, &job, run->options.operands.items[0]);
    check_job(run, &job, (CheckOptions){0});
    annotate_job(run, &job);
    finish_job(run, &job);
}
