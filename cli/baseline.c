#include "cli/baseline.h"

#include "onnx/base/path.h"
#include "onnx/config/baseline.h"

#include <ctype.h>
#include <limits.h>
#include <unistd.h>

// The paths that are looked for on the disk, and the leading folders that may be dropped from an absolute one.
enum { SAMPLED_PATHS = 32, DROPPED_FOLDERS = 32 };

// A report does not say in which folder, or on which machine, it was written. Its paths are taken to start from
// `folder`, without their first `dropped` parts.
typedef struct {
    const char *folder;
    size_t dropped;
} Anchor;

static bool is_absolute(const char *path) {
    return *path == '/' || (isalpha((unsigned char)*path) && starts_with(path + 1, ":/"));
}

// One spelling for each model, as a report would write it.
static const char *model_key(Arena *arena, const char *path) {
    return same_text(path, "-") ? path : with_slashes(arena, valid_utf8(arena, path_from(arena, NULL, path)));
}

// NULL if nothing is left of it.
static const char *placed(Arena *arena, Anchor anchor, const char *path) {
    for (size_t i = 0; path && i < anchor.dropped; i++)
        path = strchr(path + strspn(path, "/"), '/');
    return path ? text(arena, "%s/%s", anchor.folder, path) : NULL;
}

static void add_with_parents(Arena *arena, Table *folders, const char *folder) {
    for (; folder && !table_get(folders, folder); folder = folder_of(arena, folder))
        *table_slot(arena, folders, folder) = (void *)folder;
}

// Where the report may have been written, the likeliest first.
static Table likely_folders(Arena *arena, const char *baseline, Names models) {
    Table folders = {0};
    const char *working = resolved_path(arena, ".");
    if (working)
        *table_slot(arena, &folders, working) = (void *)working;
    add_with_parents(arena, &folders, resolved_path(arena, folder_of(arena, baseline)));
    add_with_parents(arena, &folders, resolved_path(arena, ".."));
    EACH (model, models)
        add_with_parents(arena, &folders, folder_of(arena, path_from(arena, NULL, *model)));
    return folders;
}

static size_t files_found(Anchor anchor, Names paths) {
    Arena scratch = {0};
    size_t found = 0;
    EACH (path, paths) {
        const char *place = placed(&scratch, anchor, *path);
        found += place && access(place, F_OK) == 0;
    }
    arena_free(&scratch);
    return found;
}

// The anchor from which most of the paths lead to a file. One for all keeps a/model.onnx and b/model.onnx apart.
static Anchor find_anchor(const Table *folders, Names paths, bool absolute) {
    Anchor best = {absolute ? "" : "."};
    size_t most = files_found(best, paths);
    for (size_t dropped = 0; dropped <= (absolute ? DROPPED_FOLDERS : 0); dropped++)
        for (size_t i = 0; i < folders->count && most < paths.count; i++) {
            Anchor anchor = {folders->entries[i].value, dropped};
            size_t found = files_found(anchor, paths);
            best = found > most ? anchor : best;
            most = found > most ? found : most;
        }
    return best;
}

// From each model's key to its entry.
static Table *place_models(Arena *arena, Baseline baseline, const Table *folders) {
    Names samples[2] = {0};
    EACH (model, baseline) {
        model->path = with_slashes(arena, model->path);
        Names *sample = &samples[is_absolute(model->path)];
        if (sample->count < SAMPLED_PATHS && !same_text(model->path, "-"))
            PUSH(arena, *sample, model->path);
    }
    const Anchor anchors[] = {find_anchor(folders, samples[false], false), find_anchor(folders, samples[true], true)};
    Table *entries = NEW(arena, Table);
    EACH (model, baseline) {
        Arena scratch = {0};
        const char *path = model->path;
        path = same_text(path, "-") ? path : placed(&scratch, anchors[is_absolute(path)], path);
        if (path && strlen(path) < PATH_MAX) {
            const char *key = model_key(&scratch, path);
            TableEntry *entry = table_entry_copying(arena, entries, key, strlen(key));
            entry->value = entry->value ? entry->value : model;
        }
        arena_free(&scratch);
    }
    return entries;
}

static bool is_the_report(Run *run, const char *path) {
    const char *report = run->options.report;
    return report && !is_stream(report) &&
           (same_file(report, path) || same_text(model_key(&run->arena, report), model_key(&run->arena, path)));
}

static Table *load_baseline(Run *run, const char *path, Names models) {
    Arena *arena = &run->arena;
    // The report may take the baseline's place, or be its first version.
    if (!is_the_report(run, path))
        enter_settings(&run->ledger, path, "the baseline");
    else if (access(path, F_OK) != 0)
        return NEW(arena, Table);
    bool is_piped = same_text(path, "-");
    EACH (model, models)
        if (is_piped && same_text(*model, "-"))
            usage_error("the baseline and a model cannot both come from standard input");
    Baseline baseline;
    const char *mistake = read_baseline(arena, is_piped ? "/dev/stdin" : path, (Bytes){0}, &baseline);
    if (mistake)
        usage_error("%s; a baseline is the JSON report that 'onnxvet check --report FILE' writes", mistake);
    Table folders = likely_folders(arena, path, models);
    return place_models(arena, baseline, &folders);
}

Baselines open_baselines(Run *run, Names models) {
    Baselines baselines = {0};
    EACH (model, models) {
        const char *path = settings_for(&run->settings, *model)->baseline;
        if (path && !table_get(&baselines, path))
            *table_slot(&run->arena, &baselines, path) = load_baseline(run, path, models);
    }
    run->report.has_baseline = baselines.count;
    return baselines;
}

void apply_baseline(const Baselines *baselines, Job *job) {
    if (!job->settings->baseline)
        return;
    const KnownModel *earlier =
        table_get(table_get(baselines, job->settings->baseline), model_key(&job->arena, job->path));
    job->baseline = (Standing){true, earlier != NULL};
    // Nothing is gone from a model that could not be read.
    if (!earlier || !job->model)
        return;
    job->baseline.gone = mark_known(earlier, &job->findings);
    job->baseline.omitted = earlier->omitted;
}
