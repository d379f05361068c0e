// Files that appear whole or not at all.
#pragma once

#include "onnx/base/arena.h"

#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

typedef struct Output Output;

// Bytes go to a draft beside `path` until it is committed. "-", standard error, a device or a pipe is written directly.
// Failures are remembered, and make every later call do nothing.
// A symbolic link stays one: the file that it leads to is replaced.
Output *output_open(Arena *arena, const char *path);
// The same, but a symbolic link is itself replaced, and the file that it leads to is left alone.
Output *output_open_here(Arena *arena, const char *path);
void output_write(Output *output, const void *bytes, size_t length);
// A hint that so many bytes will follow.
void output_reserve(Output *output, uint64_t length);
// Streams a range of another file.
void output_copy(Output *output, int source, uint64_t offset, uint64_t length);
void output_copy_file(Output *output, const char *path);
// Writes zeros up to the next multiple of `alignment`.
void output_align(Output *output, uint64_t alignment);
uint64_t output_size(const Output *output);
void output_fail(Output *output, int error);
// The errno of the first failure so far, or 0.
int output_error(const Output *output);
// Writes out what is buffered and closes the draft. `durable` also waits for the disk. Returns 0 or an errno.
int output_finish(Output *output, bool durable);
// Finishes the draft and gives it its name, or removes it if anything failed. Returns 0 or an errno.
int output_commit(Output *output);
void output_discard(Output *output);

// Removes all drafts. Safe in a signal handler.
void discard_all_outputs(void);
// Calls `observer` every few megabytes with the bytes written to a file so far, and with `done` at its end.
void on_output_progress(void (*observer)(const char *path, uint64_t bytes, bool done));
