// What the patterns of several families ask of values.
#pragma once

#include "mapping/opsets/emit.h"
#include "onnx/simplify/pattern.h"

// As is_result_of, if only one node needs the value and it has no sibling.
bool is_sole_result_of(const Builder *b, const Value *value, const char *op_type, Site *maker);
// Whether all elements are proven to be one number, whatever the shape.
bool is_uniform(const Builder *b, const Value *value, double *number);
bool is_filled_with(const Builder *b, const Value *value, double number);
// The same for a tensor of one element.
bool is_scalar_constant(const Builder *b, const Value *value, double *number);
// Whether broadcasting `part` with `whole` is proven to give `whole`.
bool broadcasts_into(Shape part, Shape whole);
// The node's inputs, with one of them replaced or added.
Values inputs_with(Builder *b, const Site *s, size_t index, Value *value);
// A site with other attributes, for emit_like.
Site without_attribute(Builder *b, Site s, const char *name);
Site with_attribute(Builder *b, Site s, Attribute attribute);
// Whether the node lines its operands up at their last axes, as from opset 7.
static inline bool broadcasts_plainly(const Site *s) {
    return has_trait(s->op, BROADCASTS);
}
