// The one way to change a model's graph. It keeps each value's readers, and can undo all that it does.
//
// A change shows at once in the links between nodes and values. The lists that are derived from them (a graph's
// `nodes`, the model's `graphs`, captures and indices) follow when the rewriter settles. So a pass may walk those
// lists while it changes the graph, and skip what `is_erased`.
#pragma once

#include "onnx/check/check.h"
#include "onnx/rewrite/journal.h"
#include "onnx/rewrite/names.h"

typedef struct {
    Arena *arena;
    Model *model;
    Analysis *analysis; // It gets a fact for each new value.
    Journal journal;
    NameSupply names;
    ValueList orphans; // New values, and those that lost their last reader.
    size_t swept;      // How many of them `sweep` has seen.
    Bulk gained;       // Since it was opened.
    size_t pins_lost;  // Pinned nodes and initializers that it has erased.
} Rewriter;

// The model must have been checked. Only repairs and cuts are written for one that failed.
Rewriter *open_rewriter(Analysis *analysis);
// Gives back the journal's memory. All else lives in the model's arena.
void close_rewriter(Rewriter *r);
// Brings the derived lists up to date, as checking and exporting need them.
void settle(Rewriter *r);
// Settles, and checks the model anew. The rewriter keeps its own analysis. `findings` may be NULL.
Analysis *check_rewritten(Rewriter *r, CheckOptions options, Findings *findings);

// Counts all of a settled model.
Bulk bulk_of(const Model *model);

// In a graph, before one of its nodes or, for NULL, at its end.
typedef struct {
    Graph *graph;
    Node *before;
} Position;

static inline Position position_of(Node *node) {
    return (Position){node->graph, node};
}

// These are no part of the model until they are inserted.
Value *new_value(Rewriter *r, const char *name, Fact fact);
// It keeps the lists that `contents` has, and nothing of its place in a graph.
Node *new_node(Rewriter *r, Node contents);
// For a node that is to stand in `outer`.
Graph *new_subgraph(Rewriter *r, const Graph *outer, const char *name);

// The node becomes its outputs' producer, and its subgraphs' owner.
void insert_node(Rewriter *r, Node *node, Position position);
// Its subgraphs and outputs go with it, except those that another node has taken.
void erase_node(Rewriter *r, Node *node);
// Puts a node of the model at another position.
void move_node(Rewriter *r, Node *node, Position position);
// Has the node call another function.
void set_callee(Rewriter *r, Node *node, Function *function);
void set_attributes(Rewriter *r, Node *node, Attributes attributes);

// Has every node that reads `value` read `replacement`. A graph that has `value` as an output keeps it.
void replace_uses(Rewriter *r, Value *value, Value *replacement);
// The same for one input of a node, and for one output of a graph, whose declaration passes to the replacement.
void replace_input(Rewriter *r, Node *node, size_t index, Value *replacement);
void replace_output(Rewriter *r, Graph *graph, size_t index, Value *replacement);
// Has the producer of `fresh` write `value` in its place, and erases `fresh`. So `value` keeps its name and readers.
void take_over(Rewriter *r, Value *fresh, Value *value);
void rename_node(Rewriter *r, Node *node, const char *name);
void rename_value(Rewriter *r, Value *value, const char *name);
// Renames a value if another has its name. It may be NULL.
void give_sole_name(Rewriter *r, Value *value);

// A function's body has no initializers: there, the value becomes a Constant node when the rewriter settles.
void add_initializer(Rewriter *r, Graph *graph, Value *value, const Tensor *tensor);
// Makes a node's output an initializer of the node's graph, with its name and its readers. The node must then be
// erased.
void make_result_constant(Rewriter *r, Value *result, const Tensor *tensor);
// The declaration is new or a copy, and NULL in a function's body.
void add_input(Rewriter *r, Graph *graph, Value *value, const Declaration *declaration);
void add_output(Rewriter *r, Graph *graph, Value *value, const Declaration *declaration);
// Leaves the graph without outputs.
void remove_outputs(Rewriter *r, Graph *graph);
// For an input with an initializer: the first leaves it only an initializer, and the second only an input. The
// graph's lists follow when the rewriter settles.
void make_input_constant(Rewriter *r, Value *input);
void drop_default(Rewriter *r, Value *input);
// Adds to the graph's value_info.
void declare_value(Rewriter *r, Graph *graph, Value *value, const Declaration *declaration);
// Takes a declaration from its value. The caller takes it from its graph's list.
// It is found at once if it was the last to be added, so withdraw several in reverse.
void withdraw_declaration(Rewriter *r, const Declaration *declaration);

// Erases an input that nothing reads, and that has no initializer.
void erase_input(Rewriter *r, Value *input);
// Erases an initializer that nothing reads.
void erase_initializer(Rewriter *r, Value *value);
// Erases what has become dead since the rewriter last settled. A dead node that no change touched stays.
void sweep(Rewriter *r);
