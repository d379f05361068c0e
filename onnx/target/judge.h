// All that a target has against one node, at an opset of its domain.
#pragma once

#include "onnx/target/target.h"

// Adds errors, or a warning if the node is left to the target's fallback, and requirements.
void judge_node(Target *target, const Site *s, int64_t opset, TargetFaults *faults);
// The first error against the node, or against a constant that it reads.
TargetFault node_refusal(Target *target, const Site *s, int64_t opset, bool minds_mild);
// Whether no target has an error against the value.
bool all_take(Targets targets, Analysis *analysis, Scope scope, const Value *value);

static inline bool target_runs(Target *target, const Site *s, int64_t opset) {
    return !node_refusal(target, s, opset, false).message;
}
