// Telling the faults of weights.
#pragma once

#include "onnx/weights/census.h"
#include "onnx/weights/flow.h"

// A model that is broken throughout gets this many findings of a rule and a severity, and one for all the rest.
enum { MAX_WEIGHTS_TOLD = 10 };

// The elements of one store that break one rule.
typedef struct {
    const Store *store;
    RuleId rule;
    unsigned hazards; // Of HAZARD_BIT.
    Sighting sighting;
    bool is_everywhere;
    Fate fate;
} WeightFault;

typedef LIST(WeightFault) WeightFaults;

void tell_weight_faults(Arena *arena, WeightFaults faults, Findings *findings);
void tell_unreadable(Arena *arena, const Store *store, int error, Findings *findings);
