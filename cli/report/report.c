#include "cli/report/report.h"

#include "cli/process.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

static const Writer *const writers[] = {&text_writer,  &json_writer,     &github_writer, &junit_writer,
                                        &sarif_writer, &markdown_writer, &dot_writer,    &html_writer};

static bool wants_color(const Options *options, FILE *stream) {
    if (options->color && !same_text(options->color, "auto"))
        return same_text(options->color, "always");
    const char *refusal = getenv("NO_COLOR"), *terminal = getenv("TERM");
    return !(refusal && *refusal) && !(terminal && same_text(terminal, "dumb")) && isatty(fileno(stream));
}

static Output *open_report_file(Arena *arena, const Options *options) {
    Output *file = output_open(arena, options->report);
    if (output_error(file))
        usage_error("cannot write %s: %s", options->report, strerror(output_error(file)));
    return file;
}

void report_open(Report *report, Arena *arena, const Options *options) {
    *report = (Report){.options = options};
    bool output_taken =
        (options->output && same_text(options->output, "-")) || (options->report && same_text(options->report, "-"));
    FILE *stream = output_taken ? stderr : stdout;
    for (size_t i = 0; i < COUNT(writers); i++)
        if (same_text(writers[i]->format, options->format ? options->format : "text"))
            PUSH(arena, report->sinks, (Sink){writers[i], stream, .color = wants_color(options, stream)});
    if (options->report)
        PUSH(arena, report->sinks, (Sink){&json_writer, .file = open_report_file(arena, options)});
}

void report_drop_file(Report *report) {
    Output *file = report->sinks.items[report->sinks.count - 1].file;
    if (!file)
        return;
    output_discard(file);
    report->sinks.count--;
}

void report_begin(Report *report) {
    EACH (sink, report->sinks)
        if (sink->writer->begin && !report->begun)
            sink->writer->begin(sink, report);
    report->begun = true;
}

void report_job(Report *report, Job *job) {
    clear_progress();
    report_begin(report);
    int status = job->unusable ? EXIT_UNUSABLE : job_is_ok(job) ? EXIT_SOUND : EXIT_FAULTY;
    report->status = status > report->status ? status : report->status;
    report->quiet = job->settings->quiet;
    report->failed += status != EXIT_SOUND;
    report->known += job->findings.known_count;
    report->gone += job->baseline.gone;
    for (Severity severity = 0; severity < SEVERITY_COUNT; severity++)
        report->totals[severity] += job->findings.totals[severity];
    EACH (sink, report->sinks)
        sink->writer->write(sink, report, job);
    report->models++;
}

int report_close(Report *report) {
    report_begin(report);
    // The file comes first: if it fails, the printed report must not say that all is well.
    for (size_t i = report->sinks.count; i-- > 0;) {
        Sink *sink = &report->sinks.items[i];
        if (sink->writer->end)
            sink->writer->end(sink, report);
        int error = sink->file ? output_commit(sink->file) : fflush(sink->stream) || ferror(sink->stream) ? errno : 0;
        if (error && error != EPIPE)
            fprintf(stderr, "onnxvet: cannot write the report: %s\n", strerror(error));
        report->status = error ? EXIT_UNUSABLE : report->status;
    }
    return report->status;
}
