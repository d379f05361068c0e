#include "onnx/base/path.h"

#include "onnx/base/text.h"

#include <stdlib.h>
#include <sys/stat.h>

const char *file_name_of(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

const char *folder_of(Arena *arena, const char *path) {
    size_t length = (size_t)(file_name_of(path) - path);
    return length ? text_copy(arena, path, length > 1 ? length - 1 : 1) : ".";
}

const char *path_below(const char *path, const char *folder) {
    if (!folder || !starts_with(path, folder))
        return NULL;
    const char *slash = same_text(folder, "/") ? path : path + strlen(folder);
    return *slash == '/' ? slash + 1 : NULL;
}

const char *resolved_path(Arena *arena, const char *path) {
    char *resolved = realpath(path, NULL);
    const char *copy = resolved ? text_copy(arena, resolved, strlen(resolved)) : NULL;
    free(resolved);
    return copy;
}

bool same_file(const char *a, const char *b) {
    struct stat first, second;
    return stat(a, &first) == 0 && stat(b, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}
