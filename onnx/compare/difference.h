// What changed from one model to another, as far as that shows without running them or reading their weights.
#pragma once

#include "onnx/check/check.h"

// An input or output. A name is NULL in the model that lacks it.
typedef struct {
    const char *old_name, *new_name;
    const char *old_type, *new_type;
    bool had_default, has_default; // A caller may leave the input out.
    bool breaks;
} PortChange;

typedef struct {
    size_t old_count, new_count; // Without the inputs that have a default.
    LIST(PortChange) changes;
} PortChanges;

typedef struct {
    const char *old_name, *new_name;
} Renaming;

// Something that both models have a number for. It is 0 for an opset or an operator that one lacks.
typedef struct {
    const char *name;
    int64_t before, after;
} Count;

typedef LIST(Count) Counts;

typedef struct {
    int64_t before, after;
    size_t uncounted_before, uncounted_after; // Nodes.
    bool is_past_limit;
} Measure;

// A built-in target that loads one of the models alone.
typedef struct {
    const char *name, *runtime;
    size_t position; // Among the built-in targets.
    bool is_documented, loads;
    const char *reason; // Why it does not load the other.
} TargetChange;

typedef struct Difference {
    const char *old_path;
    PortChanges inputs, outputs;
    bool inputs_moved, outputs_moved;
    LIST(Renaming) symbols;
    Names dropped_requirements, added_requirements;
    Count ir_version;
    Counts opsets, operators; // Those that changed; of the operators, the greatest change first.
    Measure nodes, parameters, macs, file_bytes;
    bool has_macs;    // They are counted in sound models only.
    Bindings macs_at; // By the old model's symbols. Empty if no count depends on them.
    LIST(TargetChange) targets;
    size_t unjudged_targets;
    size_t shared_findings; // The new model's warnings and notes that were left out, as the old one has them too.
} Difference;

typedef struct {
    bool limits_growth;
    double max_growth;       // In percent.
    bool judges_all_targets; // However large the models are.
} CompareOptions;

// What breaks a caller goes to `findings`. Sizes that the models were checked with say where multiply-adds are counted,
// and excuse no break. The result lives in the new model's arena.
Difference *compare_models(Analysis *before, Analysis *after, CompareOptions options, Findings *findings);
// Whether the two models differ in nothing that a Difference holds.
bool is_unchanged(const Difference *difference);
// "+12.5%", or "from nothing".
const char *growth_text(Arena *arena, Measure measure);
// "batch=1, sequence=64".
const char *sizes_text(Arena *arena, Bindings sizes);
