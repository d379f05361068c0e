// An operator: its versions, each a signature with the row of all else that is known of it.
#pragma once

#include "onnx/ir/graph.h"
#include "onnx/registry/signature.h"

typedef struct Site Site;
typedef struct Fold Fold;
typedef struct Builder Builder;
typedef struct ShapeRule ShapeRule;
typedef struct Call Call;
typedef struct Module Module;
typedef struct TorchLayer TorchLayer;
typedef struct LoopNest LoopNest;
typedef struct Numerics Numerics;
typedef struct Roles Roles;
typedef struct AxisUse AxisUse;
typedef struct Operator Operator;

typedef enum {
#define TRAIT(id, ...) TRAIT_##id,
#include "onnx/registry/traits.def"
#undef TRAIT
    TRAIT_COUNT
} TraitIndex;

#define FIRST_DERIVED_TRAIT TRAIT_SAME_ELEMENT_TYPE

typedef uint64_t Traits;
#define TRAIT_BIT(index) ((Traits)1 << (index))

// The traits that a row may list; traits.def has their meanings.
#define PURE TRAIT_BIT(TRAIT_PURE)
#define ELEMENTWISE TRAIT_BIT(TRAIT_ELEMENTWISE)
#define COMMUTATIVE TRAIT_BIT(TRAIT_COMMUTATIVE)
#define IDEMPOTENT TRAIT_BIT(TRAIT_IDEMPOTENT)
#define INVOLUTION TRAIT_BIT(TRAIT_INVOLUTION)
#define SAME_SHAPE TRAIT_BIT(TRAIT_SAME_SHAPE)
#define SAME_RANK TRAIT_BIT(TRAIT_SAME_RANK)
#define FIRST_SHAPE TRAIT_BIT(TRAIT_FIRST_SHAPE)
#define VIEW TRAIT_BIT(TRAIT_VIEW)
#define STRIDED_VIEW TRAIT_BIT(TRAIT_STRIDED_VIEW)
#define BROADCASTS TRAIT_BIT(TRAIT_BROADCASTS)
#define BROADCASTS_TO_FIRST TRAIT_BIT(TRAIT_BROADCASTS_TO_FIRST)
#define BROADCASTS_BY_ATTRIBUTE TRAIT_BIT(TRAIT_BROADCASTS_BY_ATTRIBUTE)
#define READS_ONLY_SHAPE TRAIT_BIT(TRAIT_READS_ONLY_SHAPE)
#define NO_REGION_ARGUMENTS TRAIT_BIT(TRAIT_NO_REGION_ARGUMENTS)
// Says that a row has no trait, where 0 would keep those of the row before it.
#define NO_TRAITS TRAIT_BIT(63)

// The capabilities that follow from neither signature nor traits.
typedef enum {
    RUN_IN_PLACE = 1,             // The first output may overwrite an input of its size.
    NEED_CONTIGUOUS = 2,          // Kernels read the first input in its stored order.
    BROADCAST_INSIDE = 4,         // Some inputs broadcast, in a way that the operator's own rule checks.
    NAME_VALUES = 8,              // Its attributes name values of the graph, which it needs as they are.
    IGNORE_OTHER_ATTRIBUTES = 16, // Its schema lets a node have any, to no effect.
} Ability;

// In which wider types an operator gives the same results, once they are cast back. Each includes those before it.
typedef enum {
    WIDEN_NOTHING = 1,
    WIDEN_FLOATS,   // 16-bit floats as float. The default.
    WIDEN_INTEGERS, // Integers as wider ones.
    WIDEN_ALL,      // It only moves, picks or compares elements. The default for views.
} Widening;

// See onnx/rewrite/builder.h.
typedef Value *(*Adapter)(Builder *, Site *);

// A rewrite of a node, and perhaps of those that feed it, into something simpler.
// Several may share a name and a summary, and are then one to the user.
typedef struct {
    const char *name;    // In lower case, with hyphens.
    const char *summary; // What it does, for the report: "merges Transposes in a row".
    Adapter rewrite;
    bool must_shrink;      // It is undone unless it leaves fewer nodes. Any other is undone if it leaves more.
    bool awaits_precision; // It joins nodes that may need different types, so it comes after a change to float16.
} Pattern;

// For a row's `patterns`. They are tried in this order.
#define PATTERNS(...) ((const Pattern[]){__VA_ARGS__, {0}})

// For a row's `workarounds`. They are tried in this order, and the first that the targets take is kept.
#define WORKAROUNDS(...) ((const Adapter[]){__VA_ARGS__, NULL})

typedef enum { ONWARD, ONE_VERSION } ColumnSpan;

// A row holds from its version until the next row of that operator, which states only the columns that change.
typedef struct {
    const char *name;
#define COLUMN(type, name, span) __typeof__(type) name; // NOLINT(bugprone-macro-parentheses)
#include "onnx/registry/columns.def"
#undef COLUMN
    int since;          // 0 for the operator's first version.
    const char *domain; // NULL for its family's.
} OpDef;

typedef struct {
    const char *domain;
    SPAN(OpDef) rows;
} Family;

#define FAMILY(domain, rows)                                                                                           \
    {                                                                                                                  \
        domain, {                                                                                                      \
            rows, COUNT(rows)                                                                                          \
        }                                                                                                              \
    }

typedef struct {
    bool supports_in_place, requires_contiguous, preserves_shape, modifies_dtype, supports_broadcast;
    ElementSet supported_dtypes;
} Capabilities;

// A column of a user's own, with its value as JSON.
typedef struct {
    const char *name, *json;
} Column;

struct OpVersion {
    const Operator *operator_;
    const Signature *signature;
    OpDef row; // With all that it inherits, and the derived traits.
    Capabilities capabilities;
    LIST(Column) columns;
    bool from_user;
    bool has_users_call; // It stands for the node, whatever else is known of the operator.
};

struct Operator {
    const char *domain, *name;
    LIST(OpVersion) versions; // Oldest first.
};

// Completes a version whose signature and row are set.
void derive_properties(OpVersion *version);
// The version that holds at an opset, or NULL if the operator came later.
const OpVersion *version_at(const Operator *op, int64_t opset);
// NULL if it is the newest.
const OpVersion *next_version(const OpVersion *version);

const char *trait_name(TraitIndex trait);
const char *trait_meaning(TraitIndex trait);

// Whether it has any of these traits. NULL has none.
static inline bool has_trait(const OpVersion *version, Traits traits) {
    return version && (version->row.traits & traits);
}
