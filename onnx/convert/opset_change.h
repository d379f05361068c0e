// One try at taking a model to other opsets. It is a trial, which ends when it is kept or undone.
#pragma once

#include "onnx/convert/convert.h"
#include "onnx/rewrite/replace.h"

// A node that gave way to `count` of the replacer's made ones, from `first` on.
typedef struct {
    const Node *origin;
    size_t first, count;
} Replaced;

typedef struct {
    Node *node;
    const Refusal *refusal;
} Refused;

typedef LIST(Refused) RefusedList;

typedef struct {
    Replacer *replacer;
    Trial trial;
    Opsets goal;
    bool keeps_standard_only;
    Opsets model_source, *function_sources; // The imports from before, the functions' by id.
    LIST(Replaced) replaced;                // In the order of the model's graphs and nodes.
    RefusedList refused;
} OpsetChange;

// Sets the imports. See Replacer for `trusts_calls`.
OpsetChange begin_opset_change(Rewriter *r, const Goal *goal, bool trusts_calls);
// Converts one node. Tells whether it could.
bool change_node(OpsetChange *change, Node *node);
// Converts every node, and erases what that leaves dead. A refused node that is erased is no longer refused.
void change_all_nodes(OpsetChange *change);
// Whether it failed after computing as many constants as it may. Each trial of another opset would do that anew.
bool has_used_up_budget(const OpsetChange *change);
void keep_opset_change(OpsetChange *change);
void undo_opset_change(OpsetChange *change);
