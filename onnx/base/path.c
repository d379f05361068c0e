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

const char *path_beside(Arena *arena, const char *path, const char *name) {
    return text(arena, "%.*s%s", *name == '/' ? 0 : (int)(file_name_of(path) - path), path, name);
}

const char *with_slashes(Arena *arena, const char *path) {
    char *copy = (char *)text_copy(arena, path, strlen(path));
    for (char *sign = copy; (sign = strchr(sign, '\\'));)
        *sign = '/';
    return copy;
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

const char *path_from(Arena *arena, const char *root, const char *path) {
    const char *whole = *path == '/' ? "/" : resolved_path(arena, ".");
    if (!whole)
        return path;
    for (const char *rest = path; *(rest += strspn(rest, "/"));) {
        const char *part = text_copy(arena, rest, strcspn(rest, "/"));
        rest += strlen(part);
        if (same_text(part, "."))
            continue;
        bool is_inside = root && (same_text(whole, root) || path_below(whole, root));
        whole = text(arena, "%s/%s", same_text(whole, "/") ? "" : whole, part);
        const char *resolved = same_text(part, "..") || (!is_inside && *rest) ? resolved_path(arena, whole) : NULL;
        whole = resolved ? resolved : whole;
    }
    const char *below = path_below(whole, root);
    return below ? below : whole;
}

static bool leads_to(const char *path, const struct stat *file) {
    struct stat status;
    return stat(path, &status) == 0 && status.st_dev == file->st_dev && status.st_ino == file->st_ino;
}

bool same_file(const char *a, const char *b) {
    struct stat status;
    return stat(a, &status) == 0 && leads_to(b, &status);
}

bool is_open_as(const char *path, int descriptor) {
    struct stat status;
    return fstat(descriptor, &status) == 0 && leads_to(path, &status);
}

bool is_stream(const char *path) {
    struct stat status;
    return same_text(path, "-") || (stat(path, &status) == 0 && !S_ISREG(status.st_mode) && !S_ISDIR(status.st_mode));
}
