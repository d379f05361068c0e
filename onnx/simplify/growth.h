// Deciding whether a node's results are worth storing, from their sizes alone.
#pragma once

#include "onnx/simplify/simplifier.h"

bool has_evaluator(const Site *s);
bool has_constant_inputs(const Site *s);
// Negative unless all are tensors of a static shape and a sane size.
int64_t result_bytes(const Site *s);

Growth growth_for(const Model *model);
bool is_worth_storing(Simplifier *sim, const Site *s);
