// The steps for one node, in order. Each trusts those before it.
#pragma once

#include "onnx/check/site.h"

void check_attribute_list(Site *s);
// Runs the next three steps, with the operator's rule before the last, and then works out the outputs' contents.
void apply_operator(Site *s);
void check_signature(Site *s);
void check_traits(Site *s);
void check_output_types(Site *s);
// Holds a value's fact against what the model declares, and completes it from there.
void reconcile(Site *s, const Value *value);
