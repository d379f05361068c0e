// The state of one attempt to convert a model, shared by the files of this folder. An attempt changes nothing
// stored until it is committed.
#pragma once

#include "onnx/convert/convert.h"
#include "onnx/rewrite/builder.h"

// One node of the output.
typedef struct {
    Node *node;           // NULL for a spliced subgraph, and once it is swept away.
    const Node *origin;   // The node that it comes from, or is.
    const Graph *spliced; // Its nodes stand here.
    const char *refusal;  // Why the origin, which stands here unchanged, cannot be converted.
} Step;

typedef LIST(Step) Steps;

// A subgraph that an adapter makes.
typedef struct Region {
    Graph graph;
    Steps steps;
    struct Region *outer;
} Region;

typedef struct {
    Steps steps;
    ValueList constants;
    Table by_content;
    Table removed; // The names of the values that were swept away.
} GraphPlan;

typedef struct Converter {
    Arena *arena;
    Analysis *analysis;
    const Goal *goal;
    GraphPlan *plans;     // By graph id.
    int32_t *gained_uses; // By value id.
    uint32_t next_number;
    size_t missing_kernels;     // How often a target lacked one.
    TargetFault target_refusal; // What a target last refused, with no way around it.
    Target *newest_runtime;     // The latest release of ONNX Runtime.
    bool functions_are_special; // Those that blocked have a copy for each call.
    uint32_t first_copy_number; // The names of those copies end in this number or a higher one; 0 without copies.

    // For the node of the model that is being converted.
    const Node *origin;
    GraphPlan *plan;
    Region *region;      // The innermost that is open.
    bool has_later_form; // It has a form that came after its opset, and that no new node may keep too early.
    int depth;
    size_t emitted;
} Converter;

Converter new_converter(Analysis *analysis, const Goal *goal);
// The goal with the opsets filled in that its targets call for.
Goal goal_for_targets(Analysis *analysis, const Goal *given);
// Plans every graph, and sweeps away what the plan leaves unused.
void plan_conversion(Converter *converter);
// Plans one node of the model. Gives the reason if it cannot be converted.
const char *plan_node(Converter *converter, Node *node);
Steps refused_steps(const Converter *converter);
// Whether the plan leaves a value without readers that had some, or is new.
bool is_orphan(const Converter *converter, const Value *value);
// Writes a plan without refusals into the document.
void commit_plan(Converter *converter, Conversion *conversion);
// Reports each node that the plan refuses, with the nearest opset that the model can reach.
void report_refusals(Converter *converter, Conversion *conversion, Findings *findings);
void record_change(Document *document, Conversion *conversion, const char *op_type, const char *action);

// The opset of a domain that the current node's graph goes to.
int64_t goal_opset(const Converter *converter, const char *domain);
// Appends nodes of the goal's opsets that equal `node`, and leaves the values for its outputs in `results`.
// Gives the reason if there are none; what was appended is then left for the caller to drop.
const char *convert_node(Converter *converter, Node *node, Value **results);
// The same, by its lowering alone.
const char *convert_by_lowering(Converter *converter, Node *node, Value **results);
// Makes a node of that version, infers it and converts it onward. Its outputs are left out where `like`'s are.
Values emit_version(Builder *b, const OpVersion *version, NodeSpec spec, const Node *like);
// A new node that passes the value on.
Value *emit_copy(Builder *b, Value *value);
// Whether a node is the same at the neighbouring version, as far as the signatures tell.
bool carries_unchanged(const Site *s, const OpVersion *next);
// Computes the node in wider types that its version takes, where that is exact.
bool emit_widened(Builder *b);

Value *new_value(Converter *converter, const char *name, Fact fact);
const char *fresh_name(Converter *converter, const char *stem, const char *kind);
Steps *open_steps(Converter *converter);

static inline bool is_new_value(const Converter *converter, const Value *value) {
    return value->id >= converter->analysis->model->value_count;
}

static inline Region *new_region_of(const Attribute *attribute) {
    bool is_new = attribute->type == ATTRIBUTE_GRAPH && !attribute->reference && attribute->graph->id == UINT32_MAX;
    return is_new ? (Region *)attribute->graph : NULL;
}
