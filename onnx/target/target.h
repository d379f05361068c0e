// The limits of a runtime or a device.
#pragma once

#include "onnx/check/site.h"
#include "onnx/predicate/expression.h"
#include "onnx/registry/runtime.h"

typedef struct {
    const char *domain;
    int64_t lowest, highest;
} OpsetRange;

typedef struct {
    int64_t arena_bytes, weight_bytes, macs;
} Budgets;

// What one target file says of operators, which go by their qualified names.
typedef struct {
    Table operators; // If not empty, only these are allowed, each for its ElementSet.
    Table forbidden;
    ElementSet dtypes;
    bool is_builtin; // So it tells what a runtime has, and not what a user allows.
    bool falls_back; // What it lacks is left to the target's fallback.
} Profile;

typedef enum { OF_NODES, OF_CALLS, OF_CONSTANTS, OF_INPUTS, OF_OUTPUTS, OF_DECLARATIONS, OF_FAULTS, SCOPE_COUNT } Scope;
typedef enum { FAILS, IS_WRONG, FALLS_BACK } Consequence;

// One of a target file's "conditions".
typedef struct {
    Scope scope;
    const Expression *when;    // NULL for always.
    const Expression *require; // NULL for what nothing meets.
    Consequence otherwise;
    bool is_mild;               // It gives a warning, and holds a conversion back only where that can do better.
    bool at_run;                // It does no harm in a node that never runs.
    const char *meaning, *help; // Or NULL.
    Table exempt;               // Operators.
    const Release *lifted_in;   // The first later release without it, or NULL.
} Restriction;

typedef LIST(const Restriction *) Restrictions;

// The conditions of a runtime release. They are many, so they are read only for the operators that are met.
typedef struct Deferred {
    Arena *arena;
    const Release *release;
    bool with_cpu; // Those of its CPU provider hold too.
    Restrictions (*read)(const struct Deferred *, const char *operator_);
    Table by_operator; // What has been read.
} Deferred;

// A field that is zero or empty sets no limit.
typedef struct Target {
    const char *name;
    const char *source; // What --target takes for it: its name, or its file.
    Arena *arena;
    int ir_version;
    LIST(OpsetRange) opsets;
    const Release *release;  // The runtime release whose kernels it has, or NULL.
    struct Target *fallback; // What runs the nodes that it leaves, or NULL.
    const char *base_name;   // Of the built-in target that it extends or falls back to, or NULL.
    bool is_builtin;
    const char *measured_on, *documented_in; // Of a built-in one: a version of the runtime, or its makers' list.

    LIST(Profile) profiles; // A node must pass them all.
    Table added;            // Custom operators, which the runtime itself need not have.
    Names added_names;
    Restrictions restrictions[SCOPE_COUNT]; // Those that name no operator.
    Table restrictions_by_operator;         // Of Restrictions.
    Deferred *deferred;                     // Or NULL.
    int max_rank;
    bool static_shapes, forbids_broadcasting;
    bool prefers_simplified; // A model that needs any workaround is simplified first.
    Budgets budgets;

    Table kernels_by_operator, kernel_faults; // Caches. The faults go by their messages.
} Target;

typedef LIST(Target *) Targets;

// It has the release's versions and kernels, and none of its conditions.
Target *release_target(Arena *arena, const Release *release);
// NULL if the target has no limit for the domain.
OpsetRange *opset_range(const Target *target, const char *domain);
// The element types that it allows for operators without a list of their own. Zero for any.
ElementSet target_dtypes(const Target *target);
// Adds a restriction for one operator or, with NULL, for all of its scope.
void add_restriction(Target *target, const char *operator_, const Restriction *restriction);
// The way out that every finding can offer.
const char *conversion_help(Arena *arena, const Target *target);

// Something that a target has against a node or a value. There is none if `message` is NULL.
// Every message is a sentence whose subject is the target's name.
typedef struct {
    RuleId rule;
    const char *message, *help;
    const char *cause;            // What faults that are told as one have in common; NULL for the message.
    const Condition *requirement; // For RULE_TARGET_REQUIREMENT.
    const char *advice;           // The part of the help that remains once converting has failed, or NULL.
    bool is_mild;                 // An error's rule, told as a warning.
} TargetFault;

typedef LIST(TargetFault) TargetFaults;

// Such a message without its subject: "does not allow Gelu".
const char *without_target_name(const char *name, const char *message);
