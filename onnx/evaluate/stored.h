// Running an evaluator on stored tensors, for constant folding.
#pragma once

#include "onnx/evaluate/number.h"

// The elements that may still be computed.
typedef struct {
    size_t left;
    bool fell_short;
} FoldBudget;

static inline bool spend(FoldBudget *budget, size_t elements) {
    bool suffices = elements <= budget->left;
    budget->left -= suffices ? elements : 0;
    budget->fell_short |= !suffices;
    return suffices;
}

// Computes a tensor for each output of a node, all of which have static shapes. `inputs` has the tensor of each input
// that is given.
// A large output that only rearranges its input is lazy. False if some element is not known.
bool fold_stored(Site *s, const Tensor *const *inputs, const Tensor **outputs, FoldBudget *budget);
// What reading a tensor takes from the budget. One that is stored in the model is read in place.
static inline size_t reading_cost(const Tensor *tensor) {
    return tensor->is_external || tensor->recipe ? (size_t)tensor_count(tensor) : 0;
}

// The tensor of a value whose shape is static and whose elements are all known, or else NULL.
const Tensor *tensor_of_contents(Document *document, const Fact *fact);
// Of a matrix that is not empty, and whose elements have 8 bits or more. It is lazy.
const Tensor *transposed_matrix(Document *document, const Tensor *matrix);
// One element of 8 bits or more.
Number load_number(const char *place, Element element);
