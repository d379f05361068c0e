// ONNX's text syntax, as in .onnxtxt files.
#pragma once

#include "onnx/proto/document.h"

bool is_text_syntax(const char *path, Bytes file);
// NULL, with a finding that gives line and column, if the text has a mistake.
ModelMessage *parse_text_syntax(Arena *arena, Bytes source, Findings *findings);
