// Checking a model, and what is known of it afterwards.
#pragma once

#include "onnx/dim/condition.h"
#include "onnx/proto/tensor_data.h"
#include "onnx/registry/registry.h"

// The elements of a small tensor in their stored order, or the items of a sequence.
typedef struct {
    size_t count;
    // Integers and booleans, some perhaps symbolic or unknown; or NULL. Of a sequence without `items`, its length.
    const Dim *dims;
    int64_t denominator; // If above 1, a float tensor holds `dims` over this.
    const double *reals; // Or NULL.
    const Type *items;   // Of a sequence of `count` items; or NULL.
    const int64_t *ints; // A cache of `dims`, if all are constant.
    const Dim *extremes; // Of integers that are too many to list: the least and the greatest, if there are any.
} Contents;              // Never static: readers fill in its caches.

// What holds of a value. Zeroed, it knows nothing.
typedef struct {
    Type type;
    const Contents *contents;
    const Tensor *tensor; // The stored tensor that has these elements, perhaps in another shape.
    bool absent;          // A function's input that the call leaves out.
    bool disputed;        // It follows from a fault, so what the model declares of it proves nothing more.
} Fact;

typedef struct {
    Condition condition;
    const Node *node;
} Requirement;

// The elements of a value index something of this size.
typedef struct {
    const Value *indices;
    Dim size;
} IndexUse;

// A size given for a symbol.
typedef struct {
    const char *symbol;
    int64_t size;
} Binding;

typedef LIST(Binding) Bindings;

typedef struct {
    Bindings bindings;
    bool ignore_declared_shapes; // Of all but the main graph's inputs.
    bool will_move_weights;      // So the size of the file is no fault.
    bool names_unknown_sizes;    // Each that a node of the main graph gives becomes a symbol.
} CheckOptions;

// Whether a node failed its check, and if so whether that was before its operator was even applied.
typedef enum { FLAWLESS, FLAWED, MALFORMED } Flaw;

// An attribute without which a node computes the same.
typedef struct {
    const Node *node;
    const char *name;
    RuleId rule; // Of the finding about it.
} NeedlessAttribute;

typedef struct {
    Arena *arena;
    Model *model;
    Registry *registry;
    CheckOptions options;
    LIST(Fact) facts; // By value id. In a function, what holds for every call.
    LIST(Requirement) requirements;
    LIST(IndexUse) index_uses; // Of values whose elements are not known.
    LIST(NeedlessAttribute) needless_attributes;
    NodeList *orders;            // By graph id: the nodes in an order that can run, if the stored one cannot.
    const struct Bounds *bounds; // See bounds.h.
    uint8_t *flaws;              // Of Flaw, by node id.
    uint32_t checked_nodes;      // Nodes with this id or a higher one were made after the check.
    // By value id, the values that were found to depend on data. See constants.c.
    LIST(const Value *) varying[2];
    bool is_sound;      // No error was found, ignored or not.
    bool is_past_limit; // So nothing may be done with the model.
} Analysis;

// Finds every fault, resolves each node's operator and infers every value. It all lives in the model's arena.
Analysis *check_model(Model *model, Registry *registry, CheckOptions options, Findings *findings);

// Knows nothing of NULL.
static inline const Fact *fact_of(const Analysis *analysis, const Value *value) {
    static const Fact nothing;
    return value ? &analysis->facts.items[value->id] : &nothing;
}

// That of its innermost tensor.
static inline Element element_of(const Analysis *analysis, const Value *value) {
    return innermost_type(&fact_of(analysis, value)->type)->element;
}

// What holds of a value that is one or the other. Their types must not clash.
Fact fact_either(Arena *arena, Fact a, Fact b);
// Whether a declaration of a value is proven false by what is known of it. Exporters name declared sizes loosely, so of
// two sizes only numbers can clash.
bool declared_type_clashes(const Declaration *declaration, const Fact *fact);
bool declared_shape_clashes(const Declaration *declaration, const Fact *fact);
// onnxruntime-genai's builder declares Constants as scalars. Runtimes ignore that, and take the tensor's own shape.
bool is_constant_called_scalar(const Declaration *declaration);
// What an initializer says of its value.
Fact stored_fact(Arena *arena, const Value *value);

typedef struct {
    int version;
    const char *reason; // What calls for it.
    bool is_for_opset;
} IrNeed;

// The lowest IR version that has all that the model uses.
IrNeed lowest_ir_version(const Model *model);
// The same without regard to its opsets.
IrNeed ir_version_for_features(const Model *model);
// The same for its local functions alone.
int ir_version_for_functions(const Model *model);
