// Simpler forms of the operators that run subgraphs.
#include "mapping/patterns/match.h"

static Value *take_branch(Builder *b, Site *s) {
    Dim condition = input_dim(s, 0);
    if (!dim_is_constant(condition))
        return NULL;
    const Graph *branch = attr_graph(s, condition.value ? "then_branch" : "else_branch");
    if (branch->inputs.count)
        return NULL;
    Values results = inline_region(b, branch);
    for (size_t i = 0; i < results.count; i++)
        give(b, i, results.items[i]);
    return NULL;
}

static const OpDef rows[] = {
    {"If",
     .patterns = PATTERNS({"take-branches", "replaces an If whose condition is proven by its branch", take_branch})},
};

const Family control_flow_patterns = FAMILY(ONNX_DOMAIN, rows);
