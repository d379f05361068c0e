// Workflow commands, which GitHub Actions shows as annotations.
#include "cli/report/report.h"

static void put_escaped(Sink *sink, Arena *arena, const char *string, const char *special) {
    Buffer out = {.arena = arena};
    for (const char *at = printable(arena, string); *at; at++) {
        // "##[" starts a command in the older syntax, anywhere in a line.
        if (strchr(special, *at))
            append(&out, "%%%02X", *at);
        else
            append(&out, "%c%s", *at, starts_with(at, "#[") ? " " : "");
    }
    put(sink, buffer_text(&out));
}

static void put_detail(Sink *sink, Arena *arena, const char *label, const char *detail) {
    if (detail) {
        put(sink, "%0A");
        put_escaped(sink, arena, text(arena, "%s %s", label, detail), "%");
    }
}

static void put_notice(Sink *sink, Arena *arena, const char *notice) {
    put(sink, "::notice title=onnxvet::");
    put_escaped(sink, arena, notice, "%");
    put(sink, "\n");
}

static void write_job(Sink *sink, const Report *report, Job *job) {
    static const char *const levels[SEVERITY_COUNT] = {"error", "warning", "notice"};
    (void)report;
    Arena *arena = &job->arena;
    const char *file = job->findings.list.count ? repository_path(arena, job->path) : NULL;
    EACH (finding, job->findings.list) {
        const Location *at = &finding->location;
        if (!is_shown(job, finding))
            continue;
        put(sink, text(arena, "::%s file=", levels[finding_severity(finding)]));
        put_escaped(sink, arena, file, "%:,");
        put(sink, at->line ? text(arena, ",line=%zu,col=%zu", at->line, at->column) : "");
        put(sink, text(arena, ",title=onnxvet %s::", rules[finding->rule].name));
        // The log shows the message alone, so it names the file too.
        put_escaped(sink, arena, text(arena, "%s: %s", job->path, message_text(arena, finding)), "%");
        put_detail(sink, arena, "at", place_text(arena, at));
        put_detail(sink, arena, "from", origin_text(arena, at));
        put_detail(sink, arena, "help:", help_text(arena, finding));
        put(sink, "\n");
    }
    const char *caveat = baseline_caveat(arena, job);
    if (caveat)
        put_notice(sink, arena, text(arena, "%s: %s", job->path, caveat));
    if (job->data_files.count)
        put_notice(sink, arena, data_files_text(arena, job));
}

static void end(Sink *sink, const Report *report) {
    Arena scratch = {0};
    if (report->has_baseline)
        line(sink, "%s", baseline_text(&scratch, report));
    line(sink, "%s", summary_text(&scratch, report));
    arena_free(&scratch);
}

const Writer github_writer = {"github", NULL, write_job, end};
