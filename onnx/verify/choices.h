// Nodes that turn floats into labels, indices or truth values.
#pragma once

#include "onnx/check/check.h"

bool is_choice(Analysis *analysis, const Node *node);

// What a node of the main graph does, in a form that can be compared between models.
typedef struct {
    Buffer key;         // Nodes with one key are one function of their operands. Empty if there is none.
    ValueList operands; // Its inputs, and what its subgraphs read from outside.
} Method;

Method method_of(Arena *arena, Analysis *analysis, const Node *node);
