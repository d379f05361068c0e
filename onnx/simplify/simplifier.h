// The state of simplifying, shared by the files of this folder.
#pragma once

#include "onnx/evaluate/compute.h"
#include "onnx/simplify/simplify.h"

// What a round knows of the nodes that it has passed. An entry may be erased since, or lie in another scope.
typedef struct {
    Arena arena;
    Buffer key;
    Table twins;          // Of nodes, by what they compute.
    Table constants;      // Of values, by the first tensor that has their elements.
    Table sizes;          // Of values, by their symbolic contents.
    Table last_holders;   // Of values, by a computed size in their shape.
    Table size_holders;   // Of ValueList, by a symbolic size.
    LIST(bool) is_passed; // By node id.
    bool *is_output;      // By value id, for the values that the round began with.
    bool *feeds_fault;    // By node id, likewise.
    uint32_t first_value;
} Round;

// Folds that add to a model come last, and only if all of them together are small. So the outcome depends on the model
// alone, and a second run adds nothing.
typedef struct {
    int64_t most_for_one, most_for_all;
    int64_t wanted;  // By the folds that were put off.
    int64_t ceiling; // For the rewriter's gain in bytes, if `is_allowed`.
    bool is_allowed;
} Growth;

struct Simplifier {
    Rewriter *r;
    Replacer *replacer;
    Names skipped;
    Simplified *done;
    Arena arena;
    Table first_alike, by_head, by_hash; // See constants.c.
    Table fillings;                      // Of Number, by tensor.
    FoldBudget budget;
    size_t rewrites_left;
    Growth growth;
    bool awaits_precision; // The model is yet to go to float16.
    Round round;
};

// A pattern for any operator. It changes the graph by itself, and tells whether it did.
typedef struct {
    Pattern pattern;
    bool (*apply)(Simplifier *, Site *);
} GeneralPattern;

// tally.c
bool is_skipped(const Simplifier *sim, const Pattern *pattern);
// Credits the pattern with what the model has lost since the rewriter had gained `before`.
void credit_pattern(Simplifier *sim, const Pattern *pattern, Bulk before);

// constants.c
extern const Pattern merging_constants;
// Has the readers of a constant read an earlier one with the same elements, if there is one.
void merge_constant(Simplifier *sim, Value *value);

// dead.c
extern const Pattern removing_dead;
// faults.c
// By node id, for a settled model that was just checked.
bool *feeders_of_faults(Arena *arena, const Analysis *analysis);
// folding.c
extern const GeneralPattern storing_constants, folding_constants;
// identities.c
extern const GeneralPattern removing_no_ops, removing_repeats;

// earlier.c
extern const GeneralPattern merging_twins, merging_sizes;
// Lets later nodes reuse what this one gives.
void note_passed(Simplifier *sim, Site *s);
// Notes a value whose shape can tell its symbolic sizes.
void note_shape_holder(Simplifier *sim, Value *value);

// Whether the nodes of `graph` that the round has yet to pass can read a value that it has met.
static inline bool is_in_reach(const Value *value, const Graph *graph) {
    // How other operators run their subgraphs is their own affair.
    while (graph != value->graph && graph->owner && graph->owner->op && same_text(graph->owner->domain, ONNX_DOMAIN))
        graph = graph->owner->graph;
    return graph == value->graph && !value->is_erased;
}

static inline bool is_graph_output(const Simplifier *sim, const Value *value) {
    return value->id < sim->round.first_value && sim->round.is_output[value->id];
}
