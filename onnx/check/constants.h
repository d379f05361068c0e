// Which values a runtime has before it is given any input.
#pragma once

#include "onnx/check/check.h"

// An initializer, or what a node without inputs holds.
bool is_stored_constant(const Value *value);
// The tensor that holds such a constant, unless it is sparse; or NULL.
const Tensor *stored_tensor_of(const Analysis *analysis, const Value *value);
// Whether it follows from stored constants and static shapes alone. A long computation may be taken for one that does
// not.
bool is_known_before_run(Analysis *analysis, const Value *value);
// Whether the graph is, or lies in, a branch that a fixed condition never takes.
bool is_untaken(const Analysis *analysis, const Graph *graph);
// Whether inference has found each of its elements.
bool has_fixed_contents(const Fact *fact);

// The elements of an initializer that no caller can replace, or of a Constant node. NULL for any other value.
static inline const Tensor *constant_tensor(const Analysis *analysis, const Value *value) {
    if (!value || value->is_sparse || value->is_tunable)
        return NULL;
    if (value->producer && has_trait(value->producer->op, TRAIT_BIT(TRAIT_CONSTANT_LIKE)))
        return fact_of(analysis, value)->tensor;
    return value->origin == FROM_INITIALIZER ? value->tensor : NULL;
}
// The same, with symbolic shapes too.
bool follows_from_shapes(Analysis *analysis, const Value *value);
