// Turns a call, which is one Python expression, into statements without lambdas.
#pragma once

#include "onnx/base/text.h"

// The lines of the body of a function with these parameters that computes the expression. The last is a `return`.
// Each level within the body is indented by 4 spaces, and the first not at all. An expression that nests deeper
// than Python can parse is returned as it is.
Names unnested(Arena *arena, const char *expression, Names parameters);
