#include "onnx/weights/check.h"
#include "cli/baseline.h"
#include "cli/process.h"

void run_check(Run *run) {
    Names paths = find_models(run);
    if (run->options.output && paths.count > 1)
        usage_error("--annotate takes one model, and there are %zu", paths.count);
    if (run->options.shapes && !run->options.output)
        usage_error("--shapes needs --annotate OUT");
    Baselines baselines = open_baselines(run, paths);
    for (size_t i = 0; i < paths.count; i++) {
        Job job;
        show_progress("checking %zu of %zu: %s", i + 1, paths.count, paths.items[i]);
        load_job(run, &job, paths.items[i]);
        check_job(run, &job, (CheckOptions){0});
        if (job.settings->weights && job.analysis && !check_weights(job.analysis, &job.findings))
            job.unusable = true;
        check_job_targets(&job);
        apply_baseline(&baselines, &job);
        if (run->options.output)
            annotate_job(run, &job);
        finish_job(run, &job);
    }
    if (paths.count > 1)
        read_bindings(run, NULL, true);
}
