// Nodes that repeat or undo the work of others. The lints and the simplifier both ask this.
#pragma once

#include "onnx/proto/document.h"
#include "onnx/registry/operator.h"

// The operator that is both idempotent and an involution. It is there to give a value a name.
static inline bool is_copy(const Node *node) {
    return has_trait(node->op, IDEMPOTENT) && has_trait(node->op, INVOLUTION);
}

// Whether a node applies to its first input what that input's own node has just applied, and so changes nothing or
// undoes it.
bool repeats_producer(const Node *node);
// False if no other node can give the same results for the same reason.
bool may_have_twin(const Node *node);
// Nodes with one key give the same results. False if the node has an attribute that its signature lacks.
bool append_node_key(Buffer *key, Document *document, const Node *node);
// False for a value that counts as equal to no other.
bool append_attribute_key(Buffer *key, Document *document, const Attribute *attribute);
// Whether the key has its two inputs the other way round.
bool has_swapped_inputs(const Node *node);
