// Products of 8-bit integers in float, which every runtime has, without losing a digit.
#pragma once

#include "mapping/opsets/emit.h"

// Whether `exact_sums` can add up so many products for each result.
bool sums_fit_floats(Dim products);
// Runs MatMul or Conv on two floats that hold whole numbers from -255 to 255, and gives int32.
Value *exact_sums(Builder *b, const char *op_type, Attributes attributes, Value *x, Value *weights, Dim products);
