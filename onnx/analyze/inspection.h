// What a model holds and costs, worked out from a finished check and the registry alone.
#pragma once

#include "onnx/check/site.h"

enum { UNKNOWN_COUNT = -1 };

// Sums stop at INT64_MAX.
typedef struct {
    int64_t elements, bytes, external_bytes;
} Weights;

// The nodes that share a name: that of their operator, or of their PyTorch module.
typedef struct {
    const char *name;
    size_t nodes;
    int64_t macs;
} Tally;

typedef LIST(Tally) Tallies;

// The multiply-adds of the main graph, with the functions that it calls.
typedef struct {
    Dim *by_node;                   // By index.
    Dim formula;                    // Their sum.
    Dim *by_run;                    // By index: one run of the node's costliest subgraph.
    int64_t total;                  // Of those that are numbers.
    size_t uncounted;               // The nodes that have no number.
    Dim known;                      // The sum of the numbers and formulas.
    size_t unknown;                 // The nodes that have no formula either.
    Tallies by_operator, by_module; // The costliest first.
} Cost;

typedef struct {
    const Value *value;
    const Value *reuses; // The input whose bytes it is, as a view, or overwrites. Or NULL.
    bool is_view;
    int64_t offset, bytes;
    size_t born, dies; // Node indices. A graph's output dies after the last.
} Placement;

// A node that reads its first input in stored order, after one that a runtime with strided views would not store.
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

// Nodes that one kernel can compute. All but the last are read only within it.
typedef struct {
    const char *kind;
    NodeList nodes;
    int64_t saved_bytes; // Of writing and reading what stays inside; or UNKNOWN_COUNT.
} Fusion;

typedef LIST(Fusion) Fusions;

typedef struct {
    Weights weights;
    Tallies operators; // Of all graphs, the most frequent first.
    Names unbound;     // The symbols that have no size.
    // The rest is for a model without faults; the memory plan also needs every symbol bound.
    const Cost *cost;
    const MemoryPlan *memory;
    Fusions fusions;
} Inspection;

const Inspection *inspect_model(Analysis *analysis);

// Initializers and the tensors in attributes, in all graphs.
Weights count_weights(const Model *model);
Names unbound_symbols(const Analysis *analysis);
const Cost *count_cost(Analysis *analysis);
const MemoryPlan *plan_memory(Analysis *analysis);
Fusions find_fusions(Analysis *analysis);

// UNKNOWN_COUNT unless it is a tensor of numbers with a fixed size.
int64_t value_bytes(const Analysis *analysis, const Value *value);
// By value id: whether it depends on an input that has no initializer. `through_shapes` counts their shapes too.
bool *values_from_inputs(const Analysis *analysis, bool through_shapes);

// Collects tallies by name: `Tallier tallier = {.arena = arena};`.
typedef struct {
    Arena *arena;
    Table by_name;
    LIST(Tally *) found;
} Tallier;

void tally(Tallier *tallier, const char *name, int64_t macs);
// By falling multiply-adds, then by falling count.
Tallies sorted_tallies(const Tallier *tallier);

static inline int64_t saturated_sum(int64_t a, int64_t b) {
    return b <= 0 ? a : a > INT64_MAX - b ? INT64_MAX : a + b;
}
