// Replacing one node by what an adapter or a pattern builds. A replacement that fails leaves the graph as it was.
#pragma once

#include "onnx/evaluate/stored.h"
#include "onnx/rewrite/builder.h"
#include "onnx/rewrite/rewriter.h"
#include "onnx/target/judge.h"

// A subgraph that is being built.
typedef struct Region {
    Graph *graph;
    struct Region *outer;
} Region;

// A target's refusal that is being worked around.
typedef struct Detour {
    const Refusal *refusal;
    const struct Detour *outer;
} Detour;

// The replacing of one node of the model.
typedef struct {
    Node *origin;
    const Node *ancestor; // The node whose name and metadata the new ones get: the origin, or one that feeds it.
    Region *region;       // The innermost that is open.
    const Detour *detour; // The innermost.
    uint32_t first_value; // The id of the first value that was made for it.
    bool has_later_form;  // The node has a form that came after its opset, and that no new node may keep too early.
    bool stays;           // It is accepted as it is.
    int depth;
    size_t emitted;
} Replacing;

struct Replacer {
    Rewriter *r;
    Targets targets;        // They must run each node that is accepted.
    bool trusts_calls;      // The types that vary between a function's calls are taken to suit any version.
    bool is_lenient;        // A node passes if the targets only warn of it.
    bool met_warning;       // A node has been refused for a mere warning.
    size_t missing_kernels; // How often a target lacked one.
    NodeList made;          // Every node that it has inserted, in order.
    Target *usual_runtime;
    Table constants; // By graph and contents.
    Table computed;  // The tensors of values that were computed for a target.
    FoldBudget budget;
    Replacing current;
    struct Simplifier *simplifier; // While it applies patterns.
    struct Follower *follower;     // While it follows an axis.
};

Replacer *new_replacer(Rewriter *r, Targets targets);

bool targets_take(const Replacer *replacer, const Value *constant);
bool runs_on_targets(const Replacer *replacer, const Node *node);

// These give NULL once the node, or its replacement, fits the opsets that its graph imports.
// Takes the node as one of `version`, step by step or else by its lowering.
const Refusal *bring_to_opset(Replacer *replacer, Node *node, const OpVersion *version);
const Refusal *replace_by_lowering(Replacer *replacer, Node *node);
// The adapter may also give nothing, and the node then stays.
const Refusal *replace_if_needed(Replacer *replacer, Node *node, Adapter adapter);
// Whether a node that is valid at `version` is the same, as it stands, at the version that it has. Changes nothing.
bool means_the_same_at(Replacer *replacer, Node *node, const OpVersion *version);

// These tell whether the node was replaced.
bool replace_by_pattern(Replacer *replacer, Node *node, Adapter pattern);
// By values that are there already, one for each output.
bool replace_by_values(Replacer *replacer, Node *node, Value *const *values);
// By the same node without the outputs that nothing reads, if a target refuses it with them.
bool replace_without_spare_outputs(Replacer *replacer, Node *node);
