// Nodes that turn floats into labels, indices, truth values or whole numbers.
#pragma once

#include "onnx/check/check.h"

// Whether the value is such a result of a node in the main graph.
bool is_chosen(Analysis *analysis, const Value *value);

// What a node of the main graph does, in a form that can be compared between models.
typedef struct {
    Buffer key;         // Nodes with one key are one function of their operands. Empty if there is none.
    ValueList operands; // Its inputs, and what its subgraphs read from outside.
} Method;

Method method_of(Arena *arena, Analysis *analysis, const Node *node);
