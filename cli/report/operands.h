// The words for a node's inputs and outputs, which text, DOT and the page share.
#pragma once

#include "onnx/check/check.h"

// The name in the operator's signature or the function's header: "W", "inputs[2]". The position, if there is none.
// The dependencies that follow a node's inputs are "captured".
const char *input_role(Arena *arena, const Node *node, size_t position);
const char *output_role(Arena *arena, const Node *node, size_t position);
const char *value_type_text(Arena *arena, const Analysis *analysis, const Value *value);
// "[1,-1]", "0.5" or "[batch,?]", in stored order. NULL if there are many elements, or none is known.
const char *elements_text(Arena *arena, const Analysis *analysis, const Value *value);
// "weight, 16 bytes: [1,-1]". NULL if the value is no weight.
const char *weight_text(Arena *arena, const Analysis *analysis, const Value *value);
// As attribute_text, with what a tensor holds and where a subgraph is.
const char *attribute_detail(Arena *arena, const Model *model, const Attribute *attribute);
