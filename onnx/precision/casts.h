// The Casts that a change of precision adds, and those that it makes needless.
#pragma once

#include "onnx/precision/request.h"
#include "onnx/rewrite/rewriter.h"

// The attribute that names a type, in the form that the operator takes.
Attribute type_attribute(Arena *arena, const OpVersion *op, const char *name, Element element);
// These insert a node of ai.onnx, and give its result. That is named after `stem`.
Value *insert_like(Rewriter *r, const char *op_type, Node contents, const Value *stem, Element element,
                   Position position);
Value *insert_cast(Rewriter *r, Value *value, Element element, Position position);
// The first place where a value can be read.
Position position_after(const Value *value);

// Has each node that takes a float type from an operand name that type itself.
void spell_out_casts(Rewriter *r, const Request *request);
// Removes the Casts from a float type to itself.
void remove_idle_casts(Rewriter *r, const Request *request);
// In a settled model.
size_t count_casts(const Rewriter *r);
// Whether the model's opset is so old that a Cast names its type by a string. No runtime has that Cast.
bool casts_by_name(const Rewriter *r);
