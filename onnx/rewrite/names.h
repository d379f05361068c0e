// Fresh names. Each holds "__" and a number that no other name of the model has there, so none can collide.
#pragma once

#include "onnx/ir/graph.h"

typedef struct {
    Arena *arena;
    Table taken; // The numbers in the model's own names, as their digits.
    uint64_t last;
    const Model *model;
    Table bearers; // See has_sole_name.
} NameSupply;

NameSupply name_supply_for(const Model *model);
// "stem__7", followed by `ending`.
const char *fresh_name(NameSupply *names, const char *stem, const char *ending);
// "stem__7_kind".
const char *fresh_name_of_kind(NameSupply *names, const char *stem, const char *kind);

// Whether no other value, or no other node, had the name in the model or in the same function when this was first
// asked. Only such a name is safe in any scope and at any place.
bool has_sole_name(NameSupply *names, const Value *value);
bool node_has_sole_name(NameSupply *names, const Node *node);
// Has the next question look at the model anew, once it has settled.
void forget_bearers(NameSupply *names);
