// From stored messages to the graph, resolving every name once.
#pragma once

#include "onnx/ir/graph.h"
#include "onnx/proto/document.h"

// Builds the graph of a loaded document, in `arena`.
Model *import_model(Arena *arena, Document *document);
// The shape of a declaration's innermost tensor as it is written. The caller may change the copy.
StatedShape stated_shape(Arena *arena, const Declaration *declaration);
