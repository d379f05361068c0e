#include "cli/run.h"
#include "onnx/analyze/fitness.h"
#include "onnx/config/builtin_targets.h"

// The built-in ones, then the user's.
static Targets all_targets(Arena *arena, const Settings *settings) {
    Targets targets = {0};
    Names names = builtin_target_names(arena);
    EACH (name, names)
        PUSH(arena, targets, builtin_target(arena, *name));
    EACH (target, settings->targets)
        if (!(*target)->is_builtin)
            PUSH(arena, targets, *target);
    return targets;
}

static const char *range_text(Arena *arena, const Target *target, const char *domain) {
    const OpsetRange *range = opset_range(target, domain);
    return !range              ? "any"
           : range->lowest > 1 ? text(arena, "%d to %d", (int)range->lowest, (int)range->highest)
                               : text(arena, "%d", (int)range->highest);
}

static const char *basis_text(Arena *arena, const Target *target) {
    if (!target->is_builtin)
        return "";
    return target->documented_in ? text(arena, "documented, not measured: %s", target->documented_in)
                                 : text(arena, "measured on %s", target->measured_on);
}

static cJSON *target_json(const Target *target) {
    cJSON *object = cJSON_CreateObject(), *opsets = cJSON_CreateObject();
    add_string(object, "name", target->name);
    add_string(object, "measured_on", target->measured_on);
    add_string(object, "documented_in", target->documented_in);
    add_string(object, "falls_back_to", target->fallback ? target->fallback->name : NULL);
    if (target->ir_version)
        add_integer(object, "max_ir_version", target->ir_version);
    EACH (range, target->opsets) {
        cJSON *bounds = cJSON_CreateObject();
        add_integer(bounds, "min", range->lowest);
        add_integer(bounds, "max", range->highest);
        add_item(opsets, range->domain, bounds);
    }
    add_item(object, "opsets", opsets);
    return object;
}

static void list_targets(Run *run) {
    Arena *arena = &run->arena;
    Targets targets = all_targets(arena, settings_for(&run->settings, NULL));
    Grid grid = {.arena = arena, .columns = 5};
    ROW(&grid, "TARGET", "IR VERSION", ONNX_DOMAIN, ML_DOMAIN, "BASIS");
    EACH (target, targets)
        ROW(&grid, (*target)->name, (*target)->ir_version ? text(arena, "%d", (*target)->ir_version) : "any",
            range_text(arena, *target, ONNX_DOMAIN), range_text(arena, *target, ML_DOMAIN), basis_text(arena, *target));
    report_begin(&run->report);
    EACH (sink, run->report.sinks) {
        if (!is_json(sink)) {
            print_grid(sink, 0, &grid);
            continue;
        }
        json_open(sink, "targets", '[');
        EACH (target, targets)
            json_put(sink, NULL, target_json(*target));
        json_close(sink);
    }
}

static void judge_targets(Job *job) {
    Targets targets = all_targets(&job->arena, job->settings);
    SpecializedView view = open_view_of_calls(job->analysis);
    EACH (target, targets) {
        Findings findings = {0};
        check_target(*target, view.analysis, BEFORE_CONVERTING, &findings);
        Verdict verdict = {(*target)->name, (*target)->is_builtin ? runtime_of(&job->arena, (*target)->name) : NULL,
                           (*target)->is_builtin && (*target)->documented_in};
        EACH (finding, findings.list) {
            Names *list = finding_severity(finding) == SEVERITY_ERROR ? &verdict.reasons : &verdict.caveats;
            PUSH(&job->arena, *list, text(&job->arena, "%s", finding->message));
        }
        PUSH(&job->arena, job->verdicts, verdict);
        findings_free(&findings);
    }
    close_specialized_view(view);
}

void run_targets(Run *run) {
    Names paths = find_models(run);
    if (!paths.count)
        list_targets(run);
    EACH (path, paths) {
        Job job;
        load_job(run, &job, *path);
        check_job(run, &job, (CheckOptions){0});
        if (job.analysis && job.analysis->is_sound)
            judge_targets(&job);
        finish_job(run, &job);
    }
}
