// A plan of where a model's values lie in memory while it runs.
#pragma once

#include "onnx/check/check.h"

typedef struct {
    const Value *value;
    const Value *reuses; // The input that it views or overwrites, or NULL.
    bool is_view;
    int64_t offset, bytes;
    size_t born, dies; // Node indices. A graph's output dies after the last.
} Placement;

// A strided view that must be copied, because the node that reads it needs contiguous data.
typedef struct {
    const Node *node;
    const Value *value;
} ForcedCopy;

// The node outputs of the main graph that depend on its inputs, in one arena, for the nodes run in their order.
typedef struct {
    LIST(Placement) placements;
    ValueList unplanned; // Their size is not known, or they are no tensors of numbers.
    LIST(ForcedCopy) copies;
    int64_t arena_bytes, peak_live_bytes, unshared_bytes;
    size_t peak_node;
    int64_t *live_bytes; // By node index.
} MemoryPlan;

const MemoryPlan *plan_memory(Analysis *analysis);
