// The plan of a module: what computes each node, in which module of the tree, and where each weight lies.
#pragma once

#include "onnx/module/prepare.h"
#include "onnx/module/records.h"
#include "onnx/module/tree.h"

// A node that the module computes.
typedef struct {
    const Node *node;
    Call call;
    TorchLayer *layer; // Or NULL.
    bool is_loose;     // Its layer is written as a function of the members.
    ValueList reads;   // The tensors that it takes; for a node with subgraphs, what those take from around it too.
    LIST(Dim) sizes;   // Those that it has as integers.
    Values results;
    Scope *scope; // For a layer, the layer's own.
    bool is_listed;
    bool is_placed; // Its scope is its layer.
    // TorchScript tells the later calls of a module apart.
    const Scope *called_again;
    const void *which_call;
    int wait;        // While it waits for its reader: one more than the steps before it that do.
    size_t position; // In the order of the finished module.
    struct Group *group;
} Step;

typedef LIST(Step *) Steps;

// What a stored tensor is to training.
typedef struct {
    bool is_learned;
    const char *kind; // Of a table: "mask", "frequencies"; or NULL.
} Nature;

// What the plan knows of one value.
typedef struct {
    Step *step;              // That gives it.
    Weight *weight;          // Unless each module has its own copy.
    const TorchLayer *layer; // That has it as a member.
    const char *hint;        // For a variable that holds it.
    size_t output_number;    // Among the model's outputs, from 1; or 0.
    size_t last_read;        // A step's position.
    bool is_needed, is_statistic, is_quantized_with, is_multiplied_by;
} ValuePlan;

typedef struct Plan {
    Arena *arena;
    Analysis *analysis;
    Prepared prepared;
    Records records;
    ModuleContext context;
    Scope *root;
    Step **step_of;     // By node id; NULL for a node that is not written.
    ValuePlan *values;  // By value id.
    Steps all, top;     // Of all graphs in the order in which they run, and of the main graph.
    ValueList returned; // What the model's own return statement reads.
    Table copies;       // Of Weight, by value and scope.
} Plan;

static inline ValuePlan *plan_of(const Plan *plan, const Value *value) {
    return &plan->values[value->id];
}

// Then a weight without a key was computed from a parameter, such as 1 + weight. Unless that only moved its elements,
// it must not get the parameter's key, under which the original checkpoint would load other numbers.
static inline bool names_its_weights(const Plan *plan) {
    return plan->records.is_from_pytorch && plan->root->has_recorded_key;
}

// steps.c
void find_steps(Plan *plan);

// literals.c
// An initializer, which is a weight unless it is a literal.
bool is_stored(const Plan *plan, const Value *value);
// Whether it is written where it is read: a few sizes, or a few constant numbers.
bool is_written_out(const Plan *plan, const Value *value);

// nature.c
void find_uses(Plan *plan);
Nature nature_of(const Plan *plan, const Value *value);

// layers.c
// NULL if the node is none.
TorchLayer *layer_of(Plan *plan, Step *step, Site *s);
// Where the recorded keys of a layer's members lie, or NULL if it has none.
Scope *recorded_home(const Plan *plan, const TorchLayer *layer);
void place_layers(Plan *plan);

// scopes.c
void find_scopes(Plan *plan);
void settle_scopes(Plan *plan);

// weights.c
void place_recorded_weights(Plan *plan);
void place_other_weights(Plan *plan);
// Gives a layer's member its weight.
void place_member(Plan *plan, const Member *member, Scope *owner, const char *name);
// The weight that a step of that scope reads for a stored value.
Weight *weight_for(const Plan *plan, const Value *value, const Scope *scope);

// hints.c
void find_hints(Plan *plan);

// runs.c
typedef struct Run Run;

// One or the other.
typedef struct {
    Step *step;
    Run *run;
} Part;

// One call of a module: a stretch of steps, some of which are calls of its children.
struct Run {
    Scope *scope;
    Steps steps; // All, at any depth.
    LIST(Part) parts;
    size_t start, end; // Positions.
    Method *method;
};

// Orders the steps so that each module is called as few times as may be.
Run *find_runs(Plan *plan);
