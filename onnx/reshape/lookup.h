// Finding the values that an option names.
#pragma once

#include "onnx/base/finding.h"
#include "onnx/ir/graph.h"

// Of Value, by name: all that the main graph defines or reads.
Table main_values(Arena *arena, const Model *model);
// NULL if there is none. The error then says what the name is instead, or which are near.
Value *value_named(const Model *model, const Table *values, const char *option, const char *name, Findings *findings);
