#include "cli/ledger.h"

#include "onnx/base/path.h"
#include "onnx/module/module.h"
#include "onnx/proto/external.h"

#include <dirent.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

typedef enum { MODEL_FILE, DATA_FILE, OTHER_FILE } FileKind;

// A file is known by its inode, whatever links lead to it; one that is not there yet, by its folder's and its name.
struct LedgerEntry {
    FileKind kind;
    const char *path, *role;
    dev_t device;
    ino_t inode;
    const char *new_name;
    bool is_plain;
};

static LedgerEntry entry_for(Arena *arena, FileKind kind, const char *path, const char *role, int standard) {
    struct stat status = {0};
    bool exists = (same_text(path, "-") ? fstat(standard, &status) : stat(path, &status)) == 0;
    bool has_folder = !exists && stat(folder_of(arena, path), &status) == 0;
    const char *new_name = exists ? "" : has_folder ? file_name_of(path) : path;
    return (LedgerEntry){kind, path, role, status.st_dev, status.st_ino, new_name, exists && S_ISREG(status.st_mode)};
}

static bool are_one_file(const LedgerEntry *a, const LedgerEntry *b) {
    return a->device == b->device && a->inode == b->inode && same_text(a->new_name, b->new_name);
}

static bool rewrites_in_place(const Ledger *ledger) {
    EACH (output, ledger->outputs)
        EACH (input, ledger->inputs)
            if (output->kind == MODEL_FILE && input->kind == MODEL_FILE && are_one_file(output, input))
                return true;
    return false;
}

static const char *loss(Ledger *ledger, const LedgerEntry *output, const LedgerEntry *input) {
    if (!are_one_file(output, input) ||
        (output->kind == input->kind && output->kind != OTHER_FILE && rewrites_in_place(ledger)))
        return NULL;
    return text(ledger->arena, "%s would overwrite %s, %s; choose another name", output->role,
                same_text(input->path, "-") ? output->path : input->path, input->role);
}

static const char *add_input(Ledger *ledger, FileKind kind, const char *path, const char *role) {
    LedgerEntry input = entry_for(ledger->arena, kind, path, role, STDIN_FILENO);
    // A terminal or a socket may be both read and written.
    if (!input.is_plain)
        return NULL;
    PUSH(ledger->arena, ledger->inputs, input);
    const char *refusal = NULL;
    EACH (output, ledger->outputs)
        refusal = refusal ? refusal : loss(ledger, output, &input);
    return refusal;
}

static const char *add_output(Ledger *ledger, FileKind kind, const char *path, const char *role) {
    if (!path || same_text(path, NULL_DEVICE))
        return NULL;
    LedgerEntry output = entry_for(ledger->arena, kind, path, role, STDOUT_FILENO);
    EACH (other, ledger->outputs)
        if (are_one_file(other, &output))
            return text(ledger->arena, "%s and %s cannot both go to %s", other->role, role,
                        same_text(path, "-") ? "standard output" : path);
    PUSH(ledger->arena, ledger->outputs, output);
    const char *refusal = NULL;
    EACH (input, ledger->inputs)
        refusal = refusal ? refusal : loss(ledger, &output, input);
    return refusal;
}

static void insist(const char *refusal) {
    if (refusal)
        usage_error("%s", refusal);
}

Ledger open_ledger(Arena *arena, const Options *options) {
    Ledger ledger = {arena};
    insist(add_output(&ledger, OTHER_FILE, options->report, "the report"));
    insist(add_output(&ledger, MODEL_FILE, options->output, "the written model"));
    if (!options->python)
        return ledger;
    const char *weights = weights_path(arena, options->python);
    insist(add_output(&ledger, OTHER_FILE, options->python, "the module"));
    insist(add_output(&ledger, OTHER_FILE, weights, "the module's weights"));
    // The user never named this file, and beside a model it is often the checkpoint.
    if (holds_foreign_weights(arena, options->python))
        usage_error("the module's weights would overwrite %s, which onnxvet did not write; "
                    "give --python another name, or move that file",
                    weights);
    return ledger;
}

void enter_settings(Ledger *ledger, const char *path, const char *role) {
    if (ledger->outputs.count)
        insist(add_input(ledger, OTHER_FILE, path, role));
}

static const char *enter_data_files(Ledger *ledger, const char *path, Document *document) {
    Arena *arena = ledger->arena;
    Names locations = {0};
    // A damaged model cannot say where its weights are, so the usual places are spared.
    if (document->message)
        locations = data_locations(&document->arena, document);
    else {
        PUSH(&document->arena, locations, text(&document->arena, "%s" DATA_SUFFIX, file_name_of(path)));
        PUSH(&document->arena, locations, text(&document->arena, "%s_data", file_name_of(path)));
    }
    const char *role = locations.count ? text(arena, "which holds the weights of %s", path) : NULL, *refusal = NULL;
    EACH (location, locations) {
        Names places = data_file_places(arena, path, *location);
        EACH (place, places)
            refusal = refusal ? refusal : add_input(ledger, DATA_FILE, *place, role);
    }
    return refusal;
}

const char *enter_model(Ledger *ledger, const char *path, Document *document) {
    if (!ledger->outputs.count)
        return NULL;
    const char *refusal = add_input(ledger, MODEL_FILE, path, "a model that is read");
    return refusal ? refusal : enter_data_files(ledger, path, document);
}

static int is_model_file(const struct dirent *entry) {
    return ends_with(entry->d_name, ".onnx");
}

static const char *enter_neighbours(Ledger *ledger, const char *data_path) {
    struct dirent **entries = NULL;
    int count = scandir(folder_of(ledger->arena, data_path), &entries, is_model_file, alphasort);
    const char *refusal = NULL;
    for (int i = 0; i < count; i++) {
        const char *path = path_beside(ledger->arena, data_path, entries[i]->d_name);
        Document document = {0};
        Findings unheard = {0};
        if (!refusal && !is_stream(path) && !document_load(&document, path, &unheard))
            refusal = enter_data_files(ledger, path, &document);
        document_free(&document);
        findings_free(&unheard);
        free(entries[i]);
    }
    free((void *)entries);
    return refusal;
}

const char *enter_data_output(Ledger *ledger, const char *model, const char *path) {
    const char *refusal = add_output(ledger, DATA_FILE, path, "the written model's weights");
    // A data file without its model may belong to one that was renamed.
    bool is_orphan = path && access(path, F_OK) == 0 && access(model, F_OK) != 0;
    return refusal || !is_orphan ? refusal : enter_neighbours(ledger, path);
}
