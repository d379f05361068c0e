// Markdown, for a job summary or a review comment. It is held back until the end, so that what failed comes first.
#include "cli/report/report.h"

#include "cli/report/agreement.h"
#include "cli/report/difference.h"
#include "cli/report/fold.h"
#include "cli/report/markdown_text.h"
#include "onnx/compare/difference.h"

#include <stdlib.h>

// GitHub refuses a comment of more than 65,536 characters. The rest is room for the last lines, and for a caller's own.
enum { MOST_BYTES = 60000, MOST_SECTION_BYTES = 56000 };

// What is said of one model. Once a piece does not fit, it takes no more.
typedef struct {
    Arena *arena;
    Buffer out;
    bool is_cut;
} Section;

// The sections of the models that failed, or of those that passed.
typedef struct {
    Names sections;
    size_t bytes, left_out;
} Pile;

// A run has one sink of this format at most.
static struct {
    Arena arena;
    Pile failed, passed;
} page;

static void add_line(Section *section, const char *piece) {
    section->is_cut |= section->out.length + strlen(piece) > MOST_SECTION_BYTES;
    if (!section->is_cut)
        append(&section->out, "%s\n", piece);
}

static void add_paragraph(Section *section, const char *words) {
    if (words && *words)
        add_line(section, text(section->arena, "\n%s", markdown_prose(section->arena, words, false)));
}

static void add_table(Section *section, const Grid *grid) {
    Names lines = markdown_table(section->arena, grid);
    EACH (each, lines)
        add_line(section, each == lines.items ? text(section->arena, "\n%s", *each) : *each);
}

static void add_detail(Section *section, const char *label, const char *detail) {
    if (detail)
        add_line(section, text(section->arena, "  - %s %s", label, markdown_prose(section->arena, detail, false)));
}

static void add_findings(Section *section, const Options *options, Job *job, bool that_fail) {
    Arena *arena = section->arena;
    const FindingFold *folds = fold_findings(job, options);
    const char *opening = !that_fail && (job->difference || job->written) ? "\nFindings that fail nothing:\n\n" : "\n";
    for (size_t i = 0; i < job->findings.list.count && !section->is_cut; i++) {
        const Finding *finding = &job->findings.list.items[i];
        const Location *at = &finding->location;
        if (!is_shown(job, finding) || folds[i].is_hidden || fails_job(job, finding) != that_fail)
            continue;
        add_line(section, text(arena, "%s- **%s** `%s`: %s", opening, severity_name(finding_severity(finding)),
                               rules[finding->rule].name, markdown_prose(arena, message_text(arena, finding), false)));
        add_detail(section, "in", at->line ? text(arena, "line %zu, column %zu", at->line, at->column) : NULL);
        add_detail(section, "at", place_text(arena, at));
        add_detail(section, "from", origin_text(arena, at));
        add_detail(section, "help:", help_text(arena, finding));
        add_detail(section, "and", folds[i].rest ? text(arena, "%s; --all lists every one", folds[i].rest) : NULL);
        opening = "";
    }
}

static void add_difference(Section *section, const Options *options, const Job *job) {
    Arena *arena = section->arena;
    DifferenceSummary summary = summarize_difference(arena, options, job);
    add_line(section, text(arena, "\nCompared with %s:", markdown_code(arena, job->difference->old_path, false)));
    add_table(section, &summary.table);
    if (summary.operators.count)
        add_paragraph(section, text(arena, "Operators: %s", joined(arena, summary.operators, ", ")));
    Grid targets = {arena, summary.targets.columns};
    ROW(&targets, "target");
    EACH (cell, summary.targets.cells)
        PUSH(arena, targets.cells, *cell);
    if (summary.targets.cells.count)
        add_table(section, &targets);
    EACH (remark, summary.remarks)
        add_line(section, text(arena, "%s- %s", remark == summary.remarks.items ? "\n" : "",
                               markdown_prose(arena, *remark, false)));
}

// What --simplify and --precision did is laid out in columns, as the text report has it.
static void add_passes(Section *section, const Conversion *conversion) {
    char *lines = NULL;
    size_t length = 0;
    Sink sink = {.stream = open_memstream(&lines, &length)};
    if (!sink.stream)
        out_of_memory();
    if (conversion->simplified)
        print_simplified(&sink, section->arena, conversion->simplified);
    if (conversion->precision)
        print_precision(&sink, section->arena, conversion->precision);
    if (!fclose(sink.stream) && length)
        add_line(section, text(section->arena, "\n%s", markdown_block(section->arena, lines)));
    free(lines);
}

static void add_conversion(Section *section, const Options *options, const Conversion *conversion) {
    Arena *arena = section->arena;
    Names items = {0};
    EACH (repair, conversion->repairs)
        PUSH(arena, items, text(arena, "%s (%s)", repair->action, rules[repair->rule].name));
    if (options->fix && !conversion->repairs.count)
        PUSH(arena, items, "found nothing to repair");
    EACH (change, conversion->changes)
        PUSH(arena, items, change_text(arena, change));
    EACH (item, items)
        add_line(section, text(arena, "%s- %s", item == items.items ? "\n" : "", markdown_prose(arena, *item, false)));
    add_passes(section, conversion);
}

static void add_written(Section *section, const Job *job) {
    Arena *arena = section->arena;
    const Conversion *conversion = job->conversion;
    const char *versions = conversion ? versions_text(arena, conversion->opsets, conversion->ir_version) : NULL;
    add_line(section, text(arena, "\nWrote %s%s%s.", markdown_code(arena, job->written, false), versions ? " for " : "",
                           versions ? markdown_prose(arena, versions, false) : ""));
    add_paragraph(section, data_files_text(arena, job));
}

static void add_agreement(Section *section, const Agreement *agreement) {
    Grid grid = agreement_grid(section->arena, agreement);
    add_paragraph(section, agreement_text(section->arena, agreement));
    add_table(section, &grid);
}

// The most important comes first, as the end may be cut.
static const char *section_of(const Options *options, Job *job) {
    Arena *arena = &job->arena;
    Section section = {arena, {.arena = arena}};
    bool speaks = !job->settings->quiet;
    add_line(&section,
             text(arena, "### %s: %s, %s%s", markdown_code(arena, job->path, false), job_is_ok(job) ? "ok" : "failed",
                  news_text(arena, job->findings.totals, job->findings.known_count),
                  options->output && !job->written ? "; nothing was written" : ""));
    add_paragraph(&section, baseline_caveat(arena, job));
    add_findings(&section, options, job, true);
    if (job->written)
        add_written(&section, job);
    if (job->agreement && speaks)
        add_agreement(&section, job->agreement);
    if (job->difference && speaks)
        add_difference(&section, options, job);
    if (job->written && job->conversion && speaks)
        add_conversion(&section, options, job->conversion);
    add_findings(&section, options, job, false);
    if (findings_omitted(&job->findings))
        add_paragraph(&section, text(arena, "%zu more findings are not shown.", findings_omitted(&job->findings)));
    if (section.is_cut)
        append_string(&section.out, "\nThe rest does not fit a comment; `--report FILE` writes all of it.\n");
    return buffer_text(&section.out);
}

static void write_job(Sink *sink, const Report *report, Job *job) {
    (void)sink;
    Pile *pile = job_is_ok(job) ? &page.passed : &page.failed;
    if (job_is_ok(job) && job->settings->quiet)
        return;
    const char *section = pile->bytes < MOST_BYTES ? section_of(report->options, job) : NULL;
    if (!section) {
        pile->left_out++;
        return;
    }
    pile->bytes += strlen(section);
    PUSH(&page.arena, pile->sections, text(&page.arena, "%s", section));
}

// Gives the count of the sections that it leaves out.
static size_t put_pile(Sink *sink, const Pile *pile, size_t *room) {
    size_t left_out = pile->left_out;
    EACH (section, pile->sections) {
        size_t length = strlen(*section) + 1;
        left_out += length > *room;
        if (length > *room)
            continue;
        put(sink, *section);
        put(sink, "\n");
        *room -= length;
    }
    return left_out;
}

static void end(Sink *sink, const Report *report) {
    Arena *arena = &page.arena;
    size_t room = MOST_BYTES;
    if (report->options->command->bit != COMPARE && report->models > 1)
        put(sink, text(arena, "**%s**\n\n", summary_text(arena, report)));
    if (report->has_baseline)
        put(sink, text(arena, "%s\n\n", baseline_text(arena, report)));
    size_t failed = put_pile(sink, &page.failed, &room), passed = put_pile(sink, &page.passed, &room);
    if (failed || passed)
        put(sink, text(arena, "No room is left for %s, of which %zu failed; `--report FILE` writes all of it.\n",
                       counted(arena, failed + passed, "more model"), failed));
    arena_free(arena);
    page.failed = page.passed = (Pile){0};
}

const Writer markdown_writer = {"markdown", NULL, write_job, end};
