// The report for people.
#include "cli/report/report.h"

#include "cli/report/agreement.h"
#include "cli/report/difference.h"
#include "cli/report/fold.h"
#include "cli/report/verdicts.h"
#include "onnx/proto/metadata.h"

static const Style severity_styles[SEVERITY_COUNT] = {RED, YELLOW, CYAN};

static void print_detail(Sink *sink, const char *label, const char *detail) {
    if (!detail)
        return;
    styled(sink, DIM, "  %5s ", label);
    line(sink, "%s", detail);
}

static void print_finding(Sink *sink, Job *job, const Finding *finding) {
    const Location *at = &finding->location;
    Severity severity = finding_severity(finding);
    styled(sink, BOLD, "%s%s: ", job->path, at->line ? text(&job->arena, ":%zu:%zu", at->line, at->column) : "");
    styled(sink, severity_styles[severity], "%s: ", severity_name(severity));
    styled(sink, PLAIN, "%s ", message_text(&job->arena, finding));
    styled_line(sink, DIM, "[%s]%s", rules[finding->rule].name, finding->fixable ? " (fixable)" : "");
    print_detail(sink, "at", place_text(&job->arena, at));
    print_detail(sink, "from", origin_text(&job->arena, at));
    print_detail(sink, "help", finding->help);
}

static void print_findings(Sink *sink, const Options *options, Job *job) {
    const FindingFold *folds = fold_findings(job, options);
    for (size_t i = 0; i < job->findings.list.count; i++) {
        const Finding *finding = &job->findings.list.items[i];
        if (finding->rule == RULE_FILE_ACCESS) {
            fflush(sink->stream);
            line(&(Sink){.stream = stderr}, "onnxvet: %s", finding->message);
        } else if (is_shown(job, finding) && !folds[i].is_hidden) {
            print_finding(sink, job, finding);
            if (folds[i].rest)
                print_detail(sink, "and", text(&job->arena, "%s; --all lists every one", folds[i].rest));
        }
    }
}

static void print_coverage(Sink *sink, Job *job) {
    const Coverage *coverage = job->coverage;
    if (job->python)
        line(sink, "%s: written, with its weights in %s", job->python, job->weights);
    if (!job->written)
        return;
    line(sink, "%s: an exact PyTorch call for %zu of %s%s", job->written, coverage->called,
         counted(&job->arena, coverage->nodes, "node"), coverage->gaps.count ? "; these have none:" : "");
    EACH (gap, coverage->gaps) {
        Location first = node_location(&job->arena, gap->nodes.items[0]);
        line(sink, "  %s x%zu: %s", gap->op_type, gap->nodes.count, gap->note);
        styled_line(sink, DIM, "    %s %s", gap->nodes.count > 1 ? "first at" : "at", place_text(&job->arena, &first));
    }
}

static void print_conversion(Sink *sink, const Options *options, Job *job) {
    const Conversion *conversion = job->conversion;
    line(sink, "%s: written for %s", job->written,
         versions_text(&job->arena, conversion->opsets, conversion->ir_version));
    EACH (repair, conversion->repairs)
        line(sink, "  %s [%s]", repair->action, rules[repair->rule].name);
    if (options->fix && !conversion->repairs.count)
        line(sink, "  found nothing to repair");
    EACH (change, conversion->changes)
        line(sink, "  %s", change_text(&job->arena, change));
    if (conversion->simplified)
        print_simplified(sink, &job->arena, conversion->simplified);
    if (conversion->precision)
        print_precision(sink, &job->arena, conversion->precision);
}

static void write_job(Sink *sink, const Report *report, Job *job) {
    Arena *arena = &job->arena;
    if (job->inspection)
        print_inspection(sink, report->options, job);
    if (job->difference && !job->settings->quiet)
        print_difference(sink, report->options, job);
    if (job->agreement && !job->settings->quiet)
        print_agreement(sink, &job->arena, job->agreement);
    print_findings(sink, report->options, job);
    print_verdicts(sink, job);
    if (job->unusable || (job->settings->quiet && job_is_ok(job)))
        return;
    if (findings_omitted(&job->findings))
        line(sink, "%s: %zu more findings are not shown", job->path, findings_omitted(&job->findings));
    const char *caveat = baseline_caveat(arena, job);
    if (caveat)
        line(sink, "%s: %s", job->path, caveat);
    styled(sink, BOLD, "%s: ", job->path);
    styled(sink, job_is_ok(job) ? GREEN : RED, "%s", job_is_ok(job) ? "ok" : "failed");
    line(sink, ", %s%s", news_text(arena, job->findings.totals, job->findings.known_count),
         (report->options->output || report->options->python) && !job_is_ok(job) ? "; nothing was written" : "");
    const char *fixable = job->written && job->conversion ? NULL : fixable_text(arena, job);
    if (fixable)
        line(sink, "%s: %s", job->path, fixable);
    if (job->written && job->conversion)
        print_conversion(sink, report->options, job);
    if (job_is_ok(job) && job->coverage)
        print_coverage(sink, job);
    if (job->data_files.count)
        line(sink, "%s", data_files_text(arena, job));
}

void print_failures(const Report *report, Job *job) {
    const Inspection *inspection = job->inspection;
    job->inspection = NULL;
    if (!job_is_ok(job))
        write_job(&(Sink){.stream = stderr}, report, job);
    job->inspection = inspection;
}

static void end(Sink *sink, const Report *report) {
    Arena scratch = {0};
    bool speaks = report->failed || !report->quiet;
    if (report->has_baseline && speaks)
        line(sink, "%s", baseline_text(&scratch, report));
    if (report->models > 1 && report->options->command->bit != COMPARE && speaks)
        styled_line(sink, report->failed ? RED : GREEN, "%s", summary_text(&scratch, report));
    arena_free(&scratch);
}

const Writer text_writer = {"text", NULL, write_job, end};
