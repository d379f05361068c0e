// The model as a graph: names resolved to values. A broken model has one too, so that every fault can be told.
#pragma once

#include "onnx/ir/attribute.h"
#include "onnx/ir/declaration.h"

typedef struct Node Node;
typedef struct Function Function;
typedef struct OpVersion OpVersion;
typedef struct Document Document;
typedef struct Onnx__NodeProto NodeMessage;

#define ONNX_DOMAIN "ai.onnx"

// How many nodes ahead the importer and the checks prefetch. Without it, checking the benchmark's
// 100,000 nodes takes 20% longer.
enum { PREFETCH_DISTANCE = 8, CACHE_LINE = 64 };

typedef enum {
    FROM_NODE,
    FROM_INPUT, // It may have an initializer too, as its default.
    FROM_INITIALIZER,
    FROM_NOWHERE, // Read, but never defined.
} Origin;

// One input of one node, in the list of its value's readers.
typedef struct Use {
    Node *node;
    struct Use *next;
    struct Use **link; // What points to this one.
} Use;

struct Value {
    const char *name;
    Node *producer;
    Graph *graph;
    Declaration *declarations; // An input's own comes first.
    Use *readers;              // In subgraphs too. Listed once a rewriter is open.
    union {
        const Tensor *tensor;
        const SparseTensor *sparse;
    };
    uint32_t id;       // Below the model's value_count.
    uint32_t uses;     // By nodes, and as a graph's output.
    uint32_t position; // Among its producer's outputs.
    Origin origin;
    bool is_sparse;
    bool repeats_name; // An earlier value of its graph has the name, and gets the readers.
    bool name_is_repeated;
    bool shadows; // An enclosing graph has defined the name by then.
    bool is_erased;
    bool is_pinned;  // No pattern may do away with it.
    bool is_tunable; // Training may change its tensor, so nothing follows from the elements.
};

// An operand that is left out is NULL.
typedef SPAN(Value *) Values;
typedef LIST(Value *) ValueList;
typedef LIST(Node *) NodeList;
typedef LIST(Graph *) GraphList;

typedef struct {
    GraphList graphs;
    ValueList captures; // The values of the node's own graph that they read, at any depth.
} Regions;

struct Node {
    const char *op_type, *name;
    const char *domain; // ONNX_DOMAIN, never "".
    Values inputs, outputs;
    Attributes attributes;
    Regions *regions; // NULL if it has no subgraph.
    Graph *graph;
    Function *callee;    // If it calls a local function.
    const OpVersion *op; // Set by the checker; NULL if the registry has nothing for it.
    // The stored node that it is, copies or succeeds. Its doc string and unknown fields come from there.
    NodeMessage *message;
    const NodeMessage *inherits_from; // The stored node whose metadata it has in place of its own, or NULL.
    uint32_t id;                      // Below the model's node_count.
    uint32_t index;                   // In its graph's `nodes`.
    Node *previous, *next;
    Use *uses;       // One for each input, once a rewriter is open.
    bool is_changed; // Its message, if it has one, no longer says all of it.
    bool is_erased;
    bool is_pinned; // No pattern may do away with it.
};

struct Graph {
    const char *name;
    NodeList nodes;     // During a rewrite, as they were when the rewriter last settled.
    Node *first, *last; // Always current.
    ValueList inputs, outputs;
    ValueList initializers;        // Those that are inputs too are in both lists.
    Declarations declared_outputs; // One for each output; none in a function's body.
    Declarations declared_values;  // Its value_info.
    Node *owner;                   // The node that holds it, as its attribute `role`; NULL at the top.
    const char *role;
    Function *function; // The function that it is, or is part of.
    bool reads_ahead;   // Some node reads what a later one, or it itself, writes.
    bool has_effects;   // See onnx/check/dead.h.
    bool has_quantization_annotations;
    uint32_t id;                      // Its place in the model's `graphs`.
    struct Onnx__GraphProto *message; // NULL for a function's body, and for a new graph.
};

typedef struct {
    const char *domain;
    int64_t version;
} Opset;

typedef LIST(Opset) Opsets;

struct Function {
    const char *domain, *name, *overload;
    Opsets opsets;
    Attributes parameters; // One without a default has ATTRIBUTE_UNDEFINED.
    Graph *body;
    const Function *original; // If it is a copy for one call: the function that the user knows.
    bool repeats_name;
    uint32_t id; // Its place in the model's `functions`.
    struct Onnx__FunctionProto *message;
};

typedef LIST(Function *) FunctionList;

typedef struct {
    Arena *arena;
    Document *document;
    int64_t ir_version;
    const char *producer, *producer_version;
    Opsets opsets;
    Graph *graph;
    GraphList graphs; // Every graph and function body; a subgraph comes after the graph that holds it.
    FunctionList functions;
    DimPool *dims;
    uint32_t node_count, value_count; // Erased ones still count.
    bool has_node_metadata, has_training_info, has_device_configurations;
    bool sheds_metadata;     // It is to be exported without doc strings and metadata, other than the model's own.
    bool lists_readers;      // A rewriter has been opened.
    bool has_negative_sizes; // Among declared types.
    size_t highest_rank;     // Among declared types. A shape past MAX_RANK reads as unknown.
} Model;

// What a model holds. In a function's body, a constant is a node.
typedef struct {
    int64_t nodes, constant_bytes;
} Bulk;

// NULL if the domain is not imported.
const Opset *find_opset(Opsets opsets, const char *domain);
// The imports that hold for a graph: its function's, or the model's.
Opsets opsets_of(const Model *model, const Graph *graph);
// The model's imports that no node or function needs. ONNX's own domain is never among them.
Opsets unused_imports(const Model *model);
// "" for the main graph, "If#3.then_branch" or "local.Block()/Loop#0.body" for others.
const char *graph_path(Arena *arena, const Graph *graph);
const char *function_name(Arena *arena, const Function *function);
// The operator's name, with its domain unless that is ONNX's.
const char *qualified_name(Arena *arena, const char *domain, const char *name);
// "Add 'name'", or "Add (node 3)" if it has no name.
const char *node_label(Arena *arena, const Node *node);

static inline bool is_function_body(const Graph *graph) {
    return graph->function && graph->function->body == graph;
}

// The stored node that has its metadata, or NULL.
static inline const NodeMessage *metadata_source(const Node *node) {
    return node->inherits_from ? node->inherits_from : node->message;
}

static inline Value *value_at(Values values, size_t index) {
    return index < values.count ? values.items[index] : NULL;
}

// NULL if it leaves all out.
static inline Value *first_result(const Node *node) {
    EACH (output, node->outputs)
        if (*output)
            return *output;
    return NULL;
}

// The count without the operands that are left out at the end.
static inline size_t given_count(Values values) {
    while (values.count && !values.items[values.count - 1])
        values.count--;
    return values.count;
}

// The values that a node depends on, counted from 0: its inputs, then what its subgraphs read from its graph.
static inline size_t dependency_count(const Node *node) {
    return node->inputs.count + (node->regions ? node->regions->captures.count : 0);
}

static inline Value *dependency_at(const Node *node, size_t index) {
    return index < node->inputs.count ? node->inputs.items[index]
                                      : node->regions->captures.items[index - node->inputs.count];
}

// Those of its inputs, its outputs and its value_info.
Declarations declarations_of(Arena *arena, const Graph *graph);
// By a function's id, whether the main graph calls it, itself or through others.
bool *called_functions(Arena *arena, const Model *model);

// It reads all outputs. To ask of many values, use output_marks.
bool is_output_of(const Graph *graph, const Value *value);
// By a value's id, whether it is an output of any graph.
bool *output_marks(Arena *arena, const Model *model);

// For a pass that reads stored tensors, whose messages lie far from the graph: hints at those that it will soon reach.
void prefetch_initializer(const Graph *graph, size_t reached);
void prefetch_constant(NodeList nodes, size_t reached);

// NOLINTNEXTLINE(bugprone-macro-parentheses): `use` is a declared name.
#define EACH_READER(use, value) for (const Use *use = (value)->readers; use; (use) = (use)->next)

// Which input of its node a use is.
static inline size_t use_position(const Use *use) {
    return (size_t)(use - use->node->uses);
}
