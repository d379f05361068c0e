// Deciding whether a node's results are worth storing, from their sizes alone.
#pragma once

#include "onnx/simplify/simplifier.h"

bool has_constant_inputs(const Site *s);

Growth growth_for(const Model *model);
bool is_worth_storing(Simplifier *sim, const Site *s);
