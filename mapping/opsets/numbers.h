// Element types and small formulas for the adapters of operators that compute on numbers.
#pragma once

#include "mapping/opsets/emit.h"

#define LOSES_CONSUMED_INPUTS(name)                                                                                    \
    { name, .since = 6, .up = without_consumed_inputs }

int bits_of(Element element);
bool is_unsigned(Element element);
// An input, as float if it is a narrower float.
Value *working_input(Builder *b, size_t index);
// In the type of the node's first output.
Value *as_result(Builder *b, Value *value);
// Integers of up to 32 bits, in the smaller of float and double that holds them all.
Value *as_exact_float(Builder *b, Value *integers);
// A binary operator whose second operand is a number.
Value *with_number(Builder *b, const char *op_type, Value *x, double number);
// Where, in a type for which runtimes have a kernel.
Value *where_of(Builder *b, Value *condition, Value *x, Value *y);
// Ones of its type and shape, even in place of a NaN or an infinity.
Value *ones_like(Builder *b, Value *x);
