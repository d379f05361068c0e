// Holding a node or a value to a target's conditions, and saying which fails.
#pragma once

#include "onnx/target/target.h"

// These add a fault for each condition that fails, and for each requirement that one puts on the model's sizes.
void judge_by_conditions(const Target *target, const Site *s, int64_t opset, TargetFaults *faults);
void judge_value(const Target *target, Analysis *analysis, Scope scope, const Value *value, TargetFaults *faults);
