// Telling the faults of weights.
#pragma once

#include "onnx/weights/census.h"
#include "onnx/weights/flow.h"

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
