// From operands to the models that they name.
#include "cli/run.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <strings.h>
#include <sys/stat.h>

static bool has_model_suffix(const char *name) {
    const char *suffix = strrchr(name, '.');
    return suffix && (strcasecmp(suffix, ".onnx") == 0 || strcasecmp(suffix, ".onnxtxt") == 0);
}

// Hidden folders hold such things as Git's objects and virtual environments.
static int is_visible(const struct dirent *entry) {
    return entry->d_name[0] != '.';
}

static void search(Run *run, const char *folder, Names *models) {
    struct dirent **entries;
    int count = scandir(folder, &entries, is_visible, alphasort);
    if (count < 0)
        usage_error("cannot read %s: %s", folder, strerror(errno));
    Names paths = {0};
    for (int i = 0; i < count; i++) {
        PUSH(&run->arena, paths,
             text(&run->arena, "%s%s%s", folder, ends_with(folder, "/") ? "" : "/", entries[i]->d_name));
        free(entries[i]);
    }
    free((void *)entries);
    EACH (path, paths) {
        // A link to a folder is not followed, as it may lead in a circle.
        struct stat status;
        bool descends = lstat(*path, &status) == 0 && S_ISDIR(status.st_mode);
        bool is_model = !descends && has_model_suffix(*path) && (stat(*path, &status) != 0 || S_ISREG(status.st_mode));
        if (descends && !is_excluded(&run->settings, *path))
            search(run, *path, models);
        else if (is_model && !is_excluded(&run->settings, *path))
            PUSH(&run->arena, *models, *path);
    }
}

bool is_folder(const char *path) {
    struct stat status;
    return !has_model_suffix(path) && stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

Names find_models(Run *run) {
    Names models = {0};
    EACH (operand, run->options.operands) {
        size_t before = models.count;
        if (is_folder(*operand))
            search(run, *operand, &models);
        else
            PUSH(&run->arena, models, *operand);
        if (models.count == before)
            usage_error("%s holds no .onnx or .onnxtxt file", *operand);
    }
    // A mistake in a configuration file stops the run before the report has begun.
    EACH (model, models)
        settings_for(&run->settings, *model);
    run->model_count = models.count;
    return models;
}
