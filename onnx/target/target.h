// The limits of a runtime or a device, and holding a model to them.
#pragma once

#include "onnx/check/site.h"
#include "onnx/registry/runtime.h"

typedef struct {
    const char *domain;
    int64_t lowest, highest;
} OpsetRange;

typedef struct {
    int64_t arena_bytes, weight_bytes, macs;
} Budgets;

// A field that is zero or empty sets no limit.
typedef struct {
    const char *name;
    const char *source; // What --target takes for it: its name, or its file.
    Arena *arena;
    int ir_version;
    LIST(OpsetRange) opsets;
    const Release *release; // The runtime release whose kernels it has, or NULL.

    // The limits that a target file adds. Operators go by their qualified names.
    Table operators; // If not empty, only these are allowed, each for its ElementSet.
    Table forbidden;
    Table added; // Custom operators, which need no kernel of the release.
    Names added_names;
    ElementSet dtypes;
    int max_rank;
    bool static_shapes, forbids_broadcasting;
    Budgets budgets;

    Table kernels_by_operator; // A cache.
} Target;

typedef LIST(Target *) Targets;

// NULL if there is none of that name.
Target *builtin_target(Arena *arena, const char *name);
Names builtin_target_names(Arena *arena);
// Advice for an unknown name: "did you mean ...?", or the list of built-in targets.
const char *builtin_target_advice(Arena *arena, const char *name);
// NULL if the target has no limit for the domain.
OpsetRange *opset_range(const Target *target, const char *domain);

// Reports what keeps a checked model from running on the target. Each cause is told once, with a count.
// Every message is a sentence whose subject is the target's name.
void check_target(Target *target, Analysis *analysis, Findings *findings);
// Such a message without its subject: "does not allow Gelu".
const char *without_target_name(const char *name, const char *message);

// No fault if `message` is NULL.
typedef struct {
    RuleId rule;
    const char *message, *help;
} TargetFault;

// Whether the target has the node's operator for its types, at an opset of its domain.
bool target_runs(Target *target, const Site *s, int64_t opset);
TargetFault operator_fault(Target *target, const Site *s, int64_t opset);
