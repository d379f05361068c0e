// Fresh names. Each holds "__" and a number that no other name of the model has there, so none can collide.
#pragma once

#include "onnx/ir/graph.h"

typedef struct {
    Arena *arena;
    Table taken; // The numbers in the model's own names, as their digits.
    uint64_t last;
} NameSupply;

NameSupply name_supply_for(const Model *model);
// "stem__7", followed by `ending`.
const char *fresh_name(NameSupply *names, const char *stem, const char *ending);
// "stem__7_kind".
const char *fresh_name_of_kind(NameSupply *names, const char *stem, const char *kind);
