// The wording that several formats share.
#include "cli/report/report.h"
#include "onnx/base/path.h"

#include <stdlib.h>

const char *place_text(Arena *arena, const Location *at) {
    bool nested = at->graph && *at->graph;
    Buffer out = {.arena = arena};
    if (at->op_type && at->node_name)
        append(&out, "node %zu '%s' (%s)", at->node_index, at->node_name, at->op_type);
    else if (at->op_type)
        append(&out, "node %zu (%s)", at->node_index, at->op_type);
    if (nested)
        append(&out, "%s%s", out.length ? " in " : "", at->graph);
    return out.length ? out.data : NULL;
}

const char *origin_text(Arena *arena, const Location *at) {
    Buffer out = {.arena = arena};
    if (at->module)
        append(&out, "module %s", at->module);
    if (at->module_class)
        append(&out, " (%s)", at->module_class);
    if (at->source)
        append(&out, "%s%s", out.length ? ", " : "", at->source);
    return out.length ? out.data : NULL;
}

const char *message_text(Arena *arena, const Finding *finding) {
    return finding->count > 1 ? text(arena, "%s (and %zu more like it)", finding->message, finding->count - 1)
                              : finding->message;
}

const char *help_text(Arena *arena, const Finding *finding) {
    if (!finding->fixable)
        return finding->help;
    return text(arena, "%s%s'onnxvet convert --fix' repairs it", finding->help ? finding->help : "",
                finding->help ? "; " : "");
}

const char *fixable_text(Arena *arena, const Job *job) {
    size_t fixable[SEVERITY_COUNT] = {job->findings.fixable_omitted}, all = fixable[SEVERITY_ERROR];
    EACH (finding, job->findings.list) {
        bool counts = finding->fixable && is_shown(job, finding);
        fixable[finding_severity(finding)] += counts;
        all += counts;
    }
    // A known error fails no check, but --fix must repair it like any other.
    size_t stubborn = 0;
    EACH (finding, job->findings.list)
        stubborn += finding->known && !finding->fixable && finding_severity(finding) == SEVERITY_ERROR;
    size_t blocking = stubborn + job->findings.totals[SEVERITY_ERROR] - fixable[SEVERITY_ERROR];
    if (!all)
        return NULL;
    const char *count = text(arena, "%s %s fixable", totals_text(arena, fixable), all == 1 ? "is" : "are");
    if (blocking && fixable[SEVERITY_ERROR])
        return text(arena, "%s, but --fix writes nothing while %s", count,
                    blocking == 1 ? "the other error remains" : "the other errors remain");
    return text(arena, "%s with 'onnxvet convert --fix'", count);
}

const char *versions_text(Arena *arena, Opsets opsets, int64_t ir_version) {
    Names names = {0};
    EACH (opset, opsets)
        if (find_opset(opsets, opset->domain) == opset)
            PUSH(arena, names, text(arena, "%s %lld", opset->domain, (long long)opset->version));
    return text(arena, "%s; IR version %lld", joined(arena, names, ", "), (long long)ir_version);
}

const char *change_text(Arena *arena, const Change *change) {
    return change->op_type ? text(arena, "%s x%zu: %s", change->op_type, change->count, change->action)
                           : change->action;
}

const char *data_files_text(Arena *arena, const Job *job) {
    return job->data_files.count
               ? text(arena, "%s: needs its weights in %s", job->written, joined(arena, job->data_files, " and "))
               : NULL;
}

const char *news_text(Arena *arena, const size_t *totals, size_t known) {
    const char *adjective = known ? "new " : "";
    Names parts = {0};
    for (Severity severity = 0; severity < SEVERITY_COUNT; severity++)
        if (totals[severity])
            PUSH(arena, parts,
                 counted(arena, totals[severity], text(arena, "%s%s", adjective, severity_name(severity))));
    return parts.count ? joined(arena, parts, ", ") : text(arena, "no %sfindings", adjective);
}

const char *totals_text(Arena *arena, const size_t *totals) {
    return news_text(arena, totals, 0);
}

const char *summary_text(Arena *arena, const Report *report) {
    return text(arena, "%s: %zu ok, %zu failed; %s", counted(arena, report->models, "model"),
                report->models - report->failed, report->failed, news_text(arena, report->totals, report->known));
}

const char *standing_text(Arena *arena, size_t known, size_t gone) {
    return text(arena, "baseline: %s %s known, and %zu %s gone", counted(arena, known, "finding"),
                known == 1 ? "is" : "are", gone, gone == 1 ? "is" : "are");
}

const char *baseline_text(Arena *arena, const Report *report) {
    return report->has_baseline ? standing_text(arena, report->known, report->gone) : NULL;
}

const char *baseline_caveat(Arena *arena, const Job *job) {
    if (!job->baseline.is_used || !job->model || job_is_ok(job))
        return NULL;
    if (!job->baseline.has_model)
        return "the baseline has no model of this path, so all its findings are new";
    if (job->baseline.omitted)
        return text(arena,
                    "the baseline omits %s of this model, which count as new; "
                    "'--baseline FILE --report FILE' lists them all",
                    counted(arena, job->baseline.omitted, "finding"));
    return job->findings.keeps_errors && has_errors(&job->findings) ? "with --annotate, the baseline covers no error"
                                                                    : NULL;
}

const char *repository_path(Arena *arena, const char *path) {
    const char *workspace = getenv("GITHUB_WORKSPACE");
    const char *root = resolved_path(arena, workspace && *workspace ? workspace : ".");
    return same_text(path, "-") ? path : path_from(arena, root, path);
}

const char *markup_text(Arena *arena, const char *string) {
    Buffer out = {.arena = arena};
    for (const char *at = string; *at; at++) {
        // U+FFFE and U+FFFF are legal UTF-8, and no XML.
        bool forbidden = starts_with(at, "\xEF\xBF\xBE") || starts_with(at, "\xEF\xBF\xBF");
        if (forbidden || strchr("&<>\"'", *at))
            append(&out, "&#%d;", forbidden ? 0xFFFD : *at);
        else
            append_bytes(&out, at, 1);
        at += forbidden ? 2 : 0;
    }
    return buffer_text(&out);
}

Call shown_call(Arena *arena, Site *s) {
    return s->analysis->is_sound ? call_for(arena, s) : (Call){.equivalent = s->op ? s->op->row.torch : NULL};
}
