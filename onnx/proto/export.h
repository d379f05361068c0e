// From the graph back to stored messages.
#pragma once

#include "onnx/ir/graph.h"
#include "onnx/proto/document.h"

// Makes a settled graph the document's model. What did not change keeps its message. The document then needs nothing
// of the model's arena.
void export_model(const Model *model);
