// From stored types to ours.
#pragma once

#include "onnx/ir/graph.h"
#include "onnx/proto/message.h"

// With the name of one of the main graph's inputs, dimensions become symbols. With NULL, only those symbols are
// recognized: any other name is an exporter's invention, and unknown.
Type import_type(Model *model, const TypeProto *message, const char *input);
// Where a stored type keeps the shape of its innermost tensor; NULL if it holds none.
ShapeProto **shape_slot(TypeProto *type);
