// The plan for a change of precision: the model as a list of steps, each of which goes to the new type or keeps its
// own. Casts come wherever a step reads a value in another type than its maker gives.
#pragma once

#include "onnx/precision/numerics.h"
#include "onnx/precision/request.h"

typedef enum {
    OPERATION, // A node.
    PORT,      // One value's way into or out of a subgraph or a function.
    INTERFACE, // An input or output of the main graph, or of a subgraph that an unknown operator holds.
    // These two give whichever type their readers want.
    STORED,     // An initializer or a constant node.
    CONVERSION, // A node that casts.
} StepKind;

typedef enum {
    FOLLOWS, // It has the step's type.
    FIXED,   // It keeps its type, even if the step changes.
    EITHER,  // The step reads it in whichever type it has.
} Bond;

// An operand whose type is to change.
typedef struct {
    Value *value;
    Graph *graph;   // If it is read as that graph's output, and not as an input of the step's node.
    uint32_t index; // Among those outputs, or the node's inputs or outputs.
    Bond bond;
    bool is_exact, is_mask;
} Operand;

typedef LIST(Operand) Operands;

typedef struct Step {
    StepKind kind;
    Node *node; // NULL for an initializer and an interface.
    Effect effect;
    const char *typed_by;
    Operands reads, results;
    Reason kept;             // NO_REASON while it is to change.
    Reason own_risk;         // Of its attributes.
    struct Step *twin;       // A port that must have the same type.
    struct Step *link;       // Towards the leader of its group, or NULL.
    unsigned divisor;        // As in Numerics.
    bool sums_few;           // Likewise.
    bool has_weight;         // A product with a stored operand.
    bool pays, borders_kept; // Of a leader: its group has a product or a weight; and a neighbour that keeps its type.
} Step;

// Where a value's numbers come from. Unlike the others, DATA has been through the model's inputs or its products.
typedef enum { DATA, CONSTANTS, INTEGERS, WEIGHTS } Provenance;

// What is expected of a value's numbers. Zeroed, they are data that fits float16.
typedef struct {
    Provenance provenance;
    Reason risk;          // Why they may not fit.
    bool is_scaled_up;    // It was multiplied by a huge constant, where a mask only holds one here and there.
    bool is_factor;       // The inverse of a risky value. Data times it is moderate again.
    bool is_dequantized;  // Straight from a step that DEQUANTIZES, or only moved since.
    bool has_tiny_number; // Some elements are too small, which matters to a divisor.
} Outlook;

typedef struct {
    Step *maker; // NULL if its type is not to change.
    Outlook outlook;
    Reason demand;   // Why some reader needs it computed in its old type.
    bool is_fixed;   // It keeps its type, even if its maker changes.
    bool is_reduced; // A root, a logarithm or a division soon follows, so it may well be large.
    bool is_summed;  // A long sum, or another step that GROWS, reads it.
    bool wanted_old, wanted_new;
} ValuePlan;

typedef struct {
    Arena arena;
    const Request *request;
    Analysis *analysis;
    LIST(Step *) steps; // A value's maker comes before its readers, other than from one iteration to the next.
    ValuePlan *values;  // By id.
    Table measured;     // Of Magnitudes, by large tensor. The copies of a function share their tensors.
} Plan;

// The stages, in their order. Only the first and the last apply on the way to float.
// steps.c. Each function must have one call.
void list_steps(Plan *plan);
// risks.c: keeps the steps that meet numbers which float16 may not hold.
void follow_risks(Plan *plan);
// demands.c: keeps the steps that lead to one which needs all digits.
void follow_demands(Plan *plan);
// groups.c: decides the steps that depend on their neighbours.
void decide_groups(Plan *plan);

static inline ValuePlan *plan_of(const Plan *plan, const Value *value) {
    return &plan->values[value->id];
}

// The first reason stays.
static inline void keep(Step *step, Reason reason) {
    step->kept = step->kept ? step->kept : reason;
}

static inline bool is_flexible(const Step *step) {
    return step->kind == STORED || step->kind == CONVERSION;
}

static inline bool changes_type(const Plan *plan, const Value *value) {
    const ValuePlan *own = plan_of(plan, value);
    return own->maker && !own->maker->kept && !own->is_fixed;
}

static inline bool wants_new_type(const Step *step, const Operand *read) {
    return !step->kept && read->bond == FOLLOWS;
}

// Whether it reads even an operand that could have either type in the old one.
static inline bool insists_on_type(const Step *step) {
    return step->kept >= FOR_BITS;
}

// A mask with numbers that float16 lacks is raised to a floor before it is cast.
static inline bool needs_floor(const Plan *plan, const Step *step, const Operand *read) {
    return read->is_mask && wants_new_type(step, read) && plan_of(plan, read->value)->outlook.risk == FOR_LARGE;
}
