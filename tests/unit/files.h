// Files for tests, in a folder of their own.
#pragma once

#include "onnx/base/text.h"

// A cmocka group's setup and teardown.
int make_folder(void **state);
int remove_folder(void **state);

const char *path_in_folder(Arena *arena, const char *name);
// Gives the file's path.
const char *write_file(Arena *arena, const char *name, Bytes contents);
Bytes read_file(Arena *arena, const char *path);
