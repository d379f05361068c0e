#include "cli/run.h"

static size_t read_context(const Options *options) {
    int64_t steps = 1;
    if (options->context && !options->node)
        usage_error("--context needs --node NAME");
    if (options->context && !parse_count(options->context, &steps))
        usage_error("--context %s: write a whole number of 0 or more", options->context);
    return (size_t)steps;
}

static Places find_places(Job *job, const char *name) {
    Arena *arena = &job->arena;
    Places places = places_named(arena, job->model, name);
    if (places.count)
        return places;
    Names similar = similar_names(arena, job->model, name);
    EACH (other, similar)
        *other = text(arena, "'%.300s'", *other);
    usage_error("--node: no node or value is named '%s'; %s", name,
                similar.count ? text(arena, "did you mean %s?", joined(arena, similar, " or "))
                              : "inspect --values lists the values");
}

void run_inspect(Run *run) {
    const char *name = run->options.node;
    size_t steps = read_context(&run->options);
    Job job;
    load_job(run, &job, run->options.operands.items[0]);
    check_job(run, &job, (CheckOptions){0});
    check_job_targets(&job);
    if (job.analysis)
        job.inspection = name ? inspect_focus(job.analysis, focus_on(job.model, find_places(&job, name), steps))
                              : inspect_model(job.analysis);
    finish_job(run, &job);
}
