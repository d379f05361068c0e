// The parts of a path, and the file that it leads to.
#pragma once

#include "onnx/base/arena.h"

#include <stdbool.h>

#define NULL_DEVICE "/dev/null"

// The folder part of a path: "." if it has none.
const char *folder_of(Arena *arena, const char *path);
const char *file_name_of(const char *path);
// The path of a file that is named from the folder of `path`.
const char *path_beside(Arena *arena, const char *path, const char *name);
// A path that may have been typed on Windows, with slashes for its backslashes.
const char *with_slashes(Arena *arena, const char *path);
// The rest of `path` below `folder`, going by their text. NULL if it lies elsewhere or `folder` is NULL.
const char *path_below(const char *path, const char *folder);
// The path without links and dots, or NULL with errno set.
const char *resolved_path(Arena *arena, const char *path);
// A path as it is named from `root`, a resolved folder or NULL; absolute if it lies elsewhere.
// Links are followed only on the way to `root`: those below it keep their own names.
const char *path_from(Arena *arena, const char *root, const char *path);
bool same_file(const char *a, const char *b);
// Whether a path leads to the file that a descriptor has open, as /dev/stdout does.
bool is_open_as(const char *path, int descriptor);
// Whether it is "-", a device or a pipe: something that no other file can lie beside.
bool is_stream(const char *path);
