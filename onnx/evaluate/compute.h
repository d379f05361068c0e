// Computing what a node gives, before the model runs.
#pragma once

#include "onnx/check/constants.h"
#include "onnx/evaluate/stored.h"

static inline bool is_weight(const Tensor *tensor) {
    return tensor_count(tensor) > MAX_CARRIED_ELEMENTS;
}

bool has_evaluator(const Site *s);
// Of all its outputs. Negative unless their types and shapes are static.
int64_t result_bytes(const Site *s);
// As fold_stored, for views too. What comes of weights that lay outside the model goes there as well.
bool compute_outputs(Site *s, const Tensor *const *inputs, const Tensor **results, FoldBudget *budget);
// Whether inference has found its elements, and they hold at every size.
bool has_constant_contents(const Fact *fact);
