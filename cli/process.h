// What concerns the whole process: signals, running out of memory, and the progress line.
#pragma once

#include "onnx/base/text.h"

// Sees to it that no way of ending leaves a half-written file behind.
void guard_process(void);

// A line on standard error that the next one replaces. It shows only on a terminal, once the run has taken a while.
PRINTF_LIKE(1) void show_progress(const char *format, ...);
void clear_progress(void);
