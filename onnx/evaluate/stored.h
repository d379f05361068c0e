// Running an evaluator on stored tensors, for constant folding.
#pragma once

#include "onnx/evaluate/budget.h"
#include "onnx/evaluate/number.h"

// Computes a tensor for each output of a node, all of which have static shapes. `inputs` has the tensor of each input
// that is given.
// A large output that only rearranges its input is lazy. False if some element is not known.
bool fold_stored(Site *s, const Tensor *const *inputs, const Tensor **outputs, FoldBudget *budget);

// The tensor of a value whose shape is static and whose elements are all known, or else NULL.
const Tensor *tensor_of_contents(Document *document, const Fact *fact);
// Of a matrix that is not empty, and whose elements have 8 bits or more. It is lazy.
const Tensor *transposed_matrix(Document *document, const Tensor *matrix);
// One element of 8 bits or more.
Number load_number(const char *place, Element element);
