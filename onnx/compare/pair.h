// Two models side by side: their inputs and outputs paired by name, and their symbols by place.
#pragma once

#include "onnx/compare/difference.h"
#include "onnx/compare/sizes.h"

// One model's input or output. `value` is NULL in the model that lacks it.
typedef struct {
    const Value *value;
    const Type *type, *declared;
    size_t position;
    bool has_default;
} Port;

// The names differ if it seems to have been renamed.
typedef struct {
    Port before, after;
} PortPair;

typedef LIST(PortPair) PortPairs;

// Where a symbol of the new model first stands, and what the old model has there.
typedef struct {
    Dim size;        // In the pair's pool.
    bool is_matched; // Otherwise the old model has nothing there, and `size` is the symbol of its name.
    const Value *input;
    int axis;
} Counterpart;

typedef struct {
    Arena *arena;
    Analysis *before, *after; // With no symbol bound.
    Findings *findings;
    Difference *difference;
    PortPairs inputs, outputs;
    DimPool *dims;           // The old model's symbols, then those of the new one that have no counterpart.
    Table counterparts;      // By the new model's symbols.
    Conditions old_sizes;    // What the old model requires.
    Conditions common_sizes; // That, and as much of what the new one demands as has been compared.
} Pair;

void match_models(Pair *pair);
// A model's size in the pair's pool. Unknown if it depends on a symbol that has no counterpart.
Dim size_from_old(const Pair *pair, Dim size);
Dim size_from_new(const Pair *pair, Dim size);
Condition condition_from_new(const Pair *pair, Condition condition);
// What some sizes of the pair's symbols come to for one model's.
Bindings bindings_for(const Pair *pair, const Analysis *analysis, const Sizes *sizes);
// Checks a model again, at those sizes. It trusts no declared shape.
Analysis *check_at(const Pair *pair, const Analysis *analysis, const Sizes *sizes, Findings *findings);

// Before IR version 4, every initializer had to be an input, and a caller could feed none of them.
static inline bool lets_override(const Model *model) {
    return model->ir_version > OLDEST_IR_VERSION;
}

static inline bool is_renamed(const PortPair *ports) {
    return ports->before.value && ports->after.value && !same_text(ports->before.value->name, ports->after.value->name);
}

// Adds it to the changes, unless only the names of its symbols differ.
void record_port(const Pair *pair, PortChanges *changes, const PortPair *ports, bool breaks);
// `port` may be NULL.
void report_break(const Pair *pair, Finding finding, const Value *port);
// Warns of `count` changes that a limit kept from being judged. The message is of the first.
void report_unsettled(const Pair *pair, RuleId rule, size_t count, const char *message);
// "float[batch,3] became float[1,3]".
const char *became_text(Arena *arena, const PortPair *ports);

// The steps of a comparison, in their order.
void compare_inputs(Pair *pair);
void compare_requirements(Pair *pair);
void compare_outputs(Pair *pair);
void compare_growth(Pair *pair, Bindings old_given, Bindings new_given, CompareOptions options);
void compare_targets(Pair *pair, CompareOptions options);
