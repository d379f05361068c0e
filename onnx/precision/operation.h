// The step for one node: which operands can change type, and what keeps it whatever its numbers are.
#pragma once

#include "onnx/precision/plan.h"

// For a valid node that has an operator, and no subgraph or callee. Its operands must be listed.
void describe_operation(Plan *plan, Step *step, Site *s);
// Whether each target has the node's operator with the types that the step would get.
bool suits_targets(Plan *plan, const Step *step, Site *s);
