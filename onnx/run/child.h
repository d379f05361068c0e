// Child processes, and a temporary folder that no way of ending leaves behind.
#pragma once

#include "onnx/base/text.h"

#include <sys/types.h>

typedef struct {
    pid_t id;
    int socket; // To the other process.
} Child;

// Returns twice. In the child, `id` is 0: it prints nothing, and ends with its parent. After a failure, `id` is -1.
Child start_child(void);
// Kills it unless it has ended, and gives its status as waitpid does.
int stop_child(Child child);

typedef struct {
    const char *path; // NULL, with errno set, if it could not be made.
    Child keeper;
} ScratchFolder;

ScratchFolder open_scratch_folder(Arena *arena);
void close_scratch_folder(ScratchFolder folder);
// Removes the files in it.
void empty_folder(const char *path);
