// What known numbers say of a value.
#pragma once

#include "onnx/precision/halves.h"
#include "onnx/precision/plan.h"

Outlook outlook_of_numbers(Magnitudes magnitudes, Provenance provenance);
// Of an initializer or a constant node's result. It reads all elements.
Outlook outlook_of_stored(Plan *plan, const Value *value);
// Whether more than one of its axes may be longer than 1.
bool is_matrix(const Plan *plan, const Value *value);
// A matrix or a long list is taken for a weight. Anything smaller is a constant of some formula.
Provenance stored_provenance(const Plan *plan, const Value *value);
// False unless inference knows every element.
bool known_magnitudes(const Plan *plan, const Value *value, Magnitudes *magnitudes);

static inline Reason graver(Reason a, Reason b) {
    return a > b ? a : b;
}
