// Breaks long lines of Python.
#pragma once

#include "onnx/base/text.h"

enum { COLUMNS = 120 };

// Appends one logical line and a newline, at `indent` spaces more than its own, broken to COLUMNS where it can be.
void append_wrapped(Buffer *out, int indent, const char *line);
