// Following hazards from the weights to the model's outputs. Each value is visited once for each taint, however many
// weights lead to it.
#pragma once

#include "onnx/analyze/readers.h"
#include "onnx/weights/passage.h"

// What comes of a taint in a value, by the worst of its ways.
typedef struct {
    Harm harm;
    const Node *reader; // The first node on that way. NULL if the value is an output itself.
    // For a finite hazard: the node that makes a worse one of it, and the role in which it does.
    const Node *trigger;
    Role role;
    const Value *output; // Of the model. NULL for a probe.
} Fate;

typedef struct Visit Visit;

// Ready for use once it has its first five fields.
typedef struct {
    Arena *arena;
    Analysis *analysis;
    const Readers *readers;  // By value id.
    const NodeList *callers; // By function id.
    bool is_probe;           // It only asks whether finite hazards would find a trigger.
    Table visits, frames, pruned;
    LIST(Visit *) pending;
    Visit *end;
} Flow;

// The fate is known once the flow has settled, which it does once.
const Fate *follow(Flow *flow, const Value *value, Taint taint);
void settle_flow(Flow *flow);
