// One run of a command, and the steps that commands share.
#pragma once

#include "cli/report/report.h"

struct Run {
    Arena arena;
    Options options;
    Ledger ledger;
    SettingsCache settings;
    size_t model_count;
    Report report;
    Table symbols; // Those of the models so far.
    Names symbol_names;
};

void run_check(Run *run);
void run_convert(Run *run);
void run_compare(Run *run);
void run_annotate(Run *run);
void run_inspect(Run *run);
void run_ops(Run *run);
void run_targets(Run *run);
void run_explain(Run *run);
void run_completions(Run *run);

// The operands, with each folder replaced by the models under it.
Names find_models(Run *run);
// A path that ends like a model's name is no folder, unless a slash follows.
bool is_folder(const char *path);

// Loads a model. If that fails, `job->model` is NULL and a finding says why.
void load_job(Run *run, Job *job, const char *path);
// Checks the model, if it was loaded, with the sizes from --dim and the configuration.
void check_job(Run *run, Job *job, CheckOptions options);
// Holds the checked model to the targets of its settings.
void check_job_targets(Job *job);
// Writes the annotated model, if it is sound.
void annotate_job(Run *run, Job *job);
// Writes the document to the output, unless there is an error.
void save_job(Run *run, Job *job, SaveOptions options);
// Fails the job if `error`, an errno, is not 0.
void note_write(Job *job, const char *path, int error);
// Reports the job, and frees it.
void finish_job(Run *run, Job *job);

// The sizes that --dim gives. A mistake is a usage error, and with `complete` so is a symbol that no model had.
Bindings read_bindings(Run *run, const Model *model, bool complete);
// The shapes that --shape gives.
InputShapes read_input_shapes(Run *run);
// Reads "N" or "DOMAIN=N".
Opset read_opset(Arena *arena, const char *argument, const char *default_domain);
