#include "cli/verify.h"
#include "onnx/compare/difference.h"

#include <stdlib.h>

static CompareOptions read_compare_options(const Options *options) {
    const char *percent = options->max_growth;
    if (same_text(options->operands.items[0], "-") && same_text(options->operands.items[1], "-"))
        usage_error("only one of the two models can come from standard input");
    if (!percent)
        return (CompareOptions){.judges_all_targets = options->all};
    char *end;
    double limit = strtod(percent, &end);
    if (end == percent || end != percent + strspn(percent, DIGITS ".") || (*end && !same_text(end, "%")))
        usage_error("--max-growth %s: write a percentage of 0 or more, such as 10 or 2.5%%", percent);
    return (CompareOptions){true, limit, options->all};
}

// The old model is often a copy in a temporary folder, and must be read with the same operators.
static void share_settings(Job *before, Job *after) {
    const Job *owner = after->settings->folder || !before->settings->folder ? after : before;
    Job *other = owner == after ? before : after;
    other->settings = owner->settings;
    other->findings.ignored = owner->findings.ignored;
    other->findings.exemptions = owner->findings.exemptions;
}

static bool is_error(const Finding *finding, const void *context) {
    (void)context;
    return finding_severity(finding) == SEVERITY_ERROR;
}

// How many more findings the old model has than the new one: by rule and severity, and by message.
typedef struct {
    int64_t by_kind[RULE_COUNT][SEVERITY_COUNT];
    Table by_message;
} Surplus;

static void add_to_surplus(Arena *arena, Surplus *surplus, const Findings *findings, int64_t sign) {
    EACH (finding, findings->list) {
        int64_t **same = (int64_t **)table_slot(arena, &surplus->by_message, text(arena, "%s", finding->message));
        *same = *same ? *same : NEW(arena, int64_t);
        **same += sign * (int64_t)finding->count;
        surplus->by_kind[finding->rule][finding_severity(finding)] += sign * (int64_t)finding->count;
    }
}

static bool is_news(const Finding *finding, const void *context) {
    const Surplus *surplus = context;
    const int64_t *same = table_get(&surplus->by_message, finding->message);
    return is_error(finding, NULL) || (surplus->by_kind[finding->rule][finding_severity(finding)] < 0 && *same < 0);
}

// Names and numbers in messages change with each export, so a rule is news only if it is broken more often.
// Gives the count of the warnings and notes that it drops.
static size_t drop_shared_findings(Job *before, Job *after) {
    Surplus surplus = {0};
    size_t count = after->findings.list.count;
    add_to_surplus(&before->arena, &surplus, &before->findings, 1);
    add_to_surplus(&before->arena, &surplus, &after->findings, -1);
    findings_filter(&after->findings, is_news, &surplus);
    return count - after->findings.list.count;
}

static bool is_comparable(const Job *job) {
    return job->analysis && !job->unusable && !has_errors(&job->findings);
}

static void refuse(Job *job, const char *message) {
    findings_add(&job->findings, (Finding){RULE_COMPARE_UNVERIFIED, .message = message,
                                           .help = "'onnxvet check --no-config' shows the errors that are ignored"});
}

static void compare_jobs(Job *before, Job *after, CompareOptions options, Verification *request) {
    if (before->analysis->is_past_limit || after->analysis->is_past_limit) {
        refuse(after, "the models were not compared: one of them is past a limit of onnxvet");
        return;
    }
    size_t shared = drop_shared_findings(before, after);
    Difference *difference = compare_models(before->analysis, after->analysis, options, &after->findings);
    difference->shared_findings = shared;
    after->difference = difference;
    if (request && before->analysis->is_sound && after->analysis->is_sound)
        verify_job(after, request, (Subject){before->analysis, loadable_file(before), "the old model"},
                   (Subject){after->analysis, loadable_file(after), "the new model"});
    else if (request)
        refuse(after, "the models were not run: one of them has an error that is ignored");
}

// Of the old model, only errors are told: its warnings are nothing that the change can mend.
static void finish_old_job(Run *run, Job *job) {
    Settings silent = *job->settings;
    silent.quiet = true;
    silent.strict = false;
    job->settings = &silent;
    if (job->findings.totals[SEVERITY_ERROR] <= MAX_FINDINGS)
        findings_filter(&job->findings, is_error, NULL);
    finish_job(run, job);
}

void run_compare(Run *run) {
    CompareOptions options = read_compare_options(&run->options);
    Verification *request = prepare_verification(run);
    Job before, after;
    run->model_count = 2;
    load_job(run, &before, run->options.operands.items[0]);
    load_job(run, &after, run->options.operands.items[1]);
    share_settings(&before, &after);
    check_job(run, &before, (CheckOptions){0});
    check_job(run, &after, (CheckOptions){0});
    if (before.model && after.model)
        read_bindings(run, NULL, true);
    if (is_comparable(&before) && is_comparable(&after))
        compare_jobs(&before, &after, options, request);
    check_job_targets(&after);
    finish_old_job(run, &before);
    finish_job(run, &after);
}
