// One run of both models that keeps every value of their main graphs that they share.
//
// A choice is a node that turns floats into a label or a whole number. Where two candidates nearly tie, any
// rounding changes it, and with it all that follows. So if both models make the choice by the same node, the second
// goes on with the first one's result, and the node's operands are compared in its place.
#pragma once

#include "onnx/verify/verifier.h"

typedef struct {
    Value *values[ROLE_COUNT];
    const Datum *data[ROLE_COUNT];
    Deviation deviation;
    const Node *choice;  // The second model's node whose result or operand this is.
    bool is_pinned;      // It is that node's result.
    bool is_coincidence; // The two have only their name in common.
} Pair;

typedef struct {
    Arena arena;
    LIST(Pair) pairs;
    size_t *places; // By the id of a value of the second model: its pair, counted from 1.
} Trace;

// Fails if the runtime does not run the models in this form. Free its arena in any case.
bool trace_sample(Verifier *v, const Sample *sample, bool pins_choices, Trace *trace);
// NULL if the first model has no such value.
const Pair *pair_of(const Trace *trace, const Value *value);
