// What computing constants may cost in time and in memory.
#pragma once

#include "onnx/check/site.h"

// What is left of each.
typedef struct {
    uint64_t steps, held_bytes, result_bytes;
    bool fell_short;
} FoldBudget;

FoldBudget fold_budget(const Document *document);
// Takes so much from `left`, which is one of the budget's own counts, or else nothing.
bool spend(FoldBudget *budget, uint64_t *left, uint64_t amount);

// The steps that one element or multiply-add of a node counts as.
uint64_t element_cost(const Site *s);
// The steps of reading a tensor. Most that are stored in the model are read in place.
uint64_t reading_cost(const Tensor *tensor);
