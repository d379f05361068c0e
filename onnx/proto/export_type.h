// From our types to stored ones.
#pragma once

#include "onnx/ir/type.h"
#include "onnx/proto/message.h"

// A symbolic size is stored as its text. NULL for an unknown type.
TypeProto *export_type(Arena *arena, const Type *type);
ValueInfoProto *new_value_info(Arena *arena, const char *name, const Type *type);
// Where a stored tensor type, or a sequence or optional of one, keeps its shape; else NULL.
ShapeProto **shape_slot(TypeProto *type);
