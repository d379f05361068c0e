// What the other operands of a node say about a hazard in one of them.
#pragma once

#include "onnx/weights/passage.h"

// The value that an input is, which for a function's input is the caller's. NULL if it is left out.
const Value *argument_at(const Reading *r, size_t input);
// 1 or -1 if all its elements are known to have that sign, 0 if they are known not to, and else UNKNOWN_SIGN.
enum { UNKNOWN_SIGN = 2 };
int sign_of_input(const Reading *r, size_t input);
// For an input that is PICKED: whether the hazard is among what is picked.
Harm harm_of_picking(const Reading *r, Taint taint);
// For an input that is SELECTED: whether the condition lets the hazard through.
Harm harm_of_selecting(const Reading *r, Taint taint);
// For an input that is COMPARED: whether the node only asks if it is finite.
bool tests_finiteness(const Reading *r);
// For a scale that holds a 0.
bool is_scale_of_pruned(const Reading *r);
// Whether the node lies in a branch that the data may never take.
bool may_not_run(const Site *s);
