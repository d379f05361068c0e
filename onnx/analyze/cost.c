#include "onnx/analyze/cost.h"

#include "onnx/analyze/count.h"
#include "onnx/analyze/loops.h"
#include "onnx/proto/metadata.h"
#include "onnx/rewrite/calls.h"

typedef struct {
    Analysis *analysis;
    bool enters_functions;
    Cost cost;
    Tallier operators, modules;
} Counter;

static Dim macs_of_graph(const Counter *counter, const Graph *graph);

// Of the node's costliest subgraph.
static Dim macs_of_one_run(const Counter *counter, const Node *node) {
    Dim most = dim_of(0);
    if (node->regions)
        EACH (region, node->regions->graphs) {
            Dim macs = macs_of_graph(counter, *region);
            most = dim_is(most, 0) ? macs : dim_is(macs, 0) ? most : dim_max(most, macs);
        }
    return most;
}

static Dim macs_of_node(const Counter *counter, const Node *node) {
    if (node->callee)
        return counter->enters_functions ? macs_of_graph(counter, node->callee->body) : UNKNOWN_DIM;
    // How often a subgraph runs is not known.
    if (!node->op || !dim_is(macs_of_one_run(counter, node), 0))
        return UNKNOWN_DIM;
    Arena scratch = {0};
    Site site = site_of(counter->analysis, node);
    Dim macs = node_macs(&scratch, &site);
    arena_free(&scratch);
    return macs;
}

static Dim macs_of_graph(const Counter *counter, const Graph *graph) {
    Dim macs = dim_of(0);
    EACH (node, graph->nodes)
        macs = dim_add(macs, macs_of_node(counter, *node));
    return macs;
}

static Dim count_node(Counter *counter, const Node *node, const char *module) {
    Arena *arena = counter->analysis->arena;
    if (node->callee && counter->enters_functions) {
        Dim sum = dim_of(0);
        module = module ? module : node_module(arena, node);
        EACH (inner, node->callee->body->nodes)
            sum = dim_add(sum, count_node(counter, *inner, module));
        return sum;
    }
    Dim macs = macs_of_node(counter, node);
    counter->cost.uncounted += !dim_is_constant(macs);
    if (dim_is_known(macs))
        counter->cost.known = dim_add(counter->cost.known, macs);
    else
        counter->cost.unknown++;
    if (dim_is_constant(macs) && macs.value > 0) {
        module = module ? module : node_module(arena, node);
        counter->cost.total = saturated_sum(counter->cost.total, macs.value);
        tally(&counter->operators, qualified_name(arena, node->domain, node->op_type), macs.value);
        if (module)
            tally(&counter->modules, module, macs.value);
    }
    return macs;
}

const Cost *count_cost(Analysis *analysis) {
    Arena *arena = analysis->arena;
    // A function's values differ from call to call, so each call gets a copy.
    SpecializedView view =
        analysis->model->functions.count ? open_specialized_view(analysis) : (SpecializedView){analysis};
    Counter counter = {view.analysis, view.r != NULL, .operators = {arena}, .modules = {arena}};
    NodeList nodes = counter.analysis->model->graph->nodes;
    counter.cost.by_node = NEW_ARRAY(arena, Dim, nodes.count);
    counter.cost.by_run = NEW_ARRAY(arena, Dim, nodes.count);
    for (size_t i = 0; i < nodes.count; i++) {
        counter.cost.by_node[i] = count_node(&counter, nodes.items[i], NULL);
        counter.cost.by_run[i] = macs_of_one_run(&counter, nodes.items[i]);
        counter.cost.formula = dim_add(counter.cost.formula, counter.cost.by_node[i]);
    }
    close_specialized_view(view);
    counter.cost.by_operator = sorted_tallies(&counter.operators);
    counter.cost.by_module = sorted_tallies(&counter.modules);
    return COPY_ARRAY(arena, Cost, &counter.cost, 1);
}
