// From our types and declarations to stored ones.
#pragma once

#include "onnx/proto/message.h"

// A symbolic size is stored as its text. NULL for an unknown type.
TypeProto *export_type(Arena *arena, const Type *type);
// A copy of the message that a type came from, with the sizes that have since been fixed in the type.
TypeProto *with_sizes_of(Arena *arena, const TypeProto *stored, const Type *type);
ValueInfoProto *export_declaration(Arena *arena, const Declaration *declaration);
