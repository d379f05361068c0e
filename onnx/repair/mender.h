// The state of one run of repairs, and the repairs. repair.c has their order.
#pragma once

#include "onnx/repair/repair.h"

typedef struct {
    Rewriter *r;
    Model *model;
    Arena *arena;
    RepairOptions options;
    Repairs *done;
    RuleId rule;    // The one that is being repaired.
    Findings found; // By the rewriter's analysis.
    bool is_stale;  // The model has changed since.
} Mender;

// What is proven of the model as it stands, at every size and whatever shapes it declares.
Analysis *current_analysis(Mender *m);
// Each repair that changes the model says so, for the report.
PRINTF_LIKE(2) void note_repair(Mender *m, const char *format, ...);
// The same, unless the count is 0. It reads: "removed ", 2, "node", " that nothing needs".
void note_counted(Mender *m, const char *before, size_t count, const char *noun, const char *after);
// In the graph itself, and not in its subgraphs.
bool has_node_of(const Graph *graph, const char *domain);

// header.c
void drop_repeated_imports(Mender *m);
void drop_needless_imports(Mender *m);
void raise_ir_version(Mender *m);
void unlist_defaults(Mender *m);
void name_graph(Mender *m);
// opsets.c
void add_missing_imports(Mender *m);
void correct_opsets(Mender *m);
// Whether each node of the domain that is valid at that opset means there what it does now.
bool means_one_thing(Mender *m, Opset other);
// names.c
void drop_repeated_definitions(Mender *m);
void rename_repeated_nodes(Mender *m);
void rename_shadowing_results(Mender *m);
void rename_hiding_sources(Mender *m);
// nodes.c
void sort_nodes(Mender *m);
void copy_outer_outputs(Mender *m);
void remove_dead_nodes(Mender *m);
void remove_unused_initializers(Mender *m);
void remove_needless_attributes(Mender *m);
// declarations.c
void renew_stale_types(Mender *m);
void renew_stale_shapes(Mender *m);
void unstate_negative_sizes(Mender *m);
