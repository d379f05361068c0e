// Exit statuses, and ending a run for a mistake in its arguments.
#pragma once

#include "onnx/base/text.h"

enum { EXIT_SOUND, EXIT_FAULTY, EXIT_UNUSABLE };

// Prints one line to standard error, and exits with EXIT_UNUSABLE.
PRINTF_LIKE(1) _Noreturn void usage_error(const char *format, ...);
// The position of a value among its choices. Anything else is a usage error that starts with `what`.
size_t choose(Arena *arena, const char *what, const char *value, Names choices);
// A whole decimal number that is not negative.
bool parse_count(const char *digits, int64_t *count);
