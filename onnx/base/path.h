// The parts of a path, and the file that it leads to.
#pragma once

#include "onnx/base/arena.h"

#include <stdbool.h>

// The folder part of a path: "." if it has none.
const char *folder_of(Arena *arena, const char *path);
const char *file_name_of(const char *path);
// The rest of `path` below `folder`, going by their text. NULL if it lies elsewhere or `folder` is NULL.
const char *path_below(const char *path, const char *folder);
// The path without links and dots, or NULL with errno set.
const char *resolved_path(Arena *arena, const char *path);
bool same_file(const char *a, const char *b);
