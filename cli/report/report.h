// The report of a run. It is written model by model, in one format or two.
#pragma once

#include "cli/report/sink.h"
#include "cli/settings.h"
#include "onnx/analyze/inspection.h"
#include "onnx/annotate/annotate.h"
#include "onnx/annotate/call.h"
#include "onnx/convert/convert.h"

// Whether a target loads a model: it does if there are no reasons.
typedef struct {
    const char *target;
    const char *runtime; // A built-in target's name without its version, or NULL.
    bool is_documented;  // And not measured.
    Names reasons, caveats;
} Verdict;

typedef struct Difference Difference;
typedef struct Agreement Agreement;

// How a model's findings stand to the baseline. The known ones are counted in its findings.
typedef struct {
    bool is_used, has_model;
    size_t gone;    // The baseline's findings that the model no longer has.
    size_t omitted; // Those that the baseline counts and does not list.
} Standing;

// One model, and what was done with it. A step that was not taken leaves NULL.
typedef struct {
    const char *path;
    Settings *settings;
    Bindings dims; // Those that the configuration gives this model.
    Arena arena;
    Document document;
    Findings findings;
    Model *model;
    Analysis *analysis;
    int64_t ir_version; // With `opsets`, as the file has it: a conversion replaces the model.
    Opsets opsets;
    const Conversion *conversion;
    const Coverage *coverage;
    const Inspection *inspection;
    const Difference *difference; // From the model before it.
    const Agreement *agreement;   // Of their outputs, when both were run.
    Standing baseline;
    LIST(Verdict) verdicts;
    const char *written, *python, *weights; // Files.
    Names data_files;                       // Those that the written model needs.
    bool unusable;                          // A file could not be read or written.
} Job;

typedef struct {
    const Options *options;
    LIST(Sink) sinks;
    size_t models, failed, totals[SEVERITY_COUNT];
    size_t known, gone; // Findings that a baseline has.
    int status;
    bool begun, quiet, has_baseline;
} Report;

struct Writer {
    const char *format;
    void (*begin)(Sink *, const Report *);
    void (*write)(Sink *, const Report *, Job *);
    void (*end)(Sink *, const Report *);
};

extern const Writer text_writer, json_writer, github_writer, junit_writer, sarif_writer, markdown_writer, dot_writer,
    html_writer;

void report_open(Report *report, Arena *arena, const Options *options);
// Leaves the file that --report names as it was.
void report_drop_file(Report *report);
// Nothing is printed before this, so that a usage error leaves no half report.
void report_begin(Report *report);
void report_job(Report *report, Job *job);
// Gives the exit status.
int report_close(Report *report);

static inline bool job_is_ok(const Job *job) {
    return !has_errors(&job->findings) && !(job->settings->strict && job->findings.totals[SEVERITY_WARNING]);
}

static inline bool fails_job(const Job *job, const Finding *finding) {
    return !finding->known && finding_severity(finding) <= (job->settings->strict ? SEVERITY_WARNING : SEVERITY_ERROR);
}

// Whether the baseline and --quiet let a finding through. The JSON report has every finding regardless.
static inline bool is_shown(const Job *job, const Finding *finding) {
    return !finding->known && (!job->settings->quiet || fails_job(job, finding));
}

static inline bool is_json(const Sink *sink) {
    return sink->writer == &json_writer;
}

// What writers share.
// "node 3 '/block1/Add' (Add) in If#2.then_branch", or NULL if the location is the whole model.
const char *place_text(Arena *arena, const Location *location);
// "layer1.0 (Conv2d), model.py:12", or NULL.
const char *origin_text(Arena *arena, const Location *location);
// The message, with the count of a finding that stands for several.
const char *message_text(Arena *arena, const Finding *finding);
// The help, and that --fix repairs the finding if it does; or NULL.
const char *help_text(Arena *arena, const Finding *finding);
// "2 of 3 errors are fixable with 'onnxvet convert --fix'", or NULL if no finding that is shown is fixable.
const char *fixable_text(Arena *arena, const Job *job);
// "ai.onnx 18, ai.onnx.ml 3; IR version 8".
const char *versions_text(Arena *arena, Opsets opsets, int64_t ir_version);
// "Gelu x2: lowered to Div, Erf, Add and Mul".
const char *change_text(Arena *arena, const Change *change);
// "out.onnx: needs its weights in out.onnx.data", or NULL if the written model needs no other file.
const char *data_files_text(Arena *arena, const Job *job);
// "1 error, 2 notes".
const char *totals_text(Arena *arena, const size_t *totals);
// The same, but "1 new error" if any findings are known.
const char *news_text(Arena *arena, const size_t *totals, size_t known);
// "3 models: 2 ok, 1 failed; 1 error".
const char *summary_text(Arena *arena, const Report *report);
// "baseline: 3 findings are known, and 1 is gone".
const char *standing_text(Arena *arena, size_t known, size_t gone);
// That of the whole run, or NULL if it has no baseline.
const char *baseline_text(Arena *arena, const Report *report);
// Why the baseline may not have spared a model that fails, or NULL.
const char *baseline_caveat(Arena *arena, const Job *job);
// The path from $GITHUB_WORKSPACE, or else from the working folder. Absolute if it lies elsewhere.
const char *repository_path(Arena *arena, const char *path);
// Printable text, for XML or HTML.
const char *markup_text(Arena *arena, const char *string);
cJSON *location_json(const Location *location);
void print_inspection(Sink *sink, const Options *options, Job *job);
void write_inspection_json(Sink *sink, Job *job);
void print_analysis(Sink *sink, const Options *options, Job *job);
void write_analysis_json(Sink *sink, Job *job);
void print_precision(Sink *sink, Arena *arena, const PrecisionSummary *summary);
cJSON *precision_json(const PrecisionSummary *summary);
const char *cost_text(Arena *arena, const Cost *cost);
// "needs --dim batch=N".
const char *binding_advice(Arena *arena, Names unbound);
// A node's call; only its row's names if the model has faults, since calls are written for sound nodes.
Call shown_call(Arena *arena, Site *s);
// For a format that goes to a file: says on standard error why the model fails, if it does.
void print_failures(const Report *report, Job *job);

// simplified.c
void print_simplified(Sink *sink, Arena *arena, const Simplified *done);
cJSON *simplified_json(const Simplified *done);
