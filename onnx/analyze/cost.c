#include "onnx/analyze/inspection.h"
#include "onnx/analyze/loops.h"
#include "onnx/model/expand.h"
#include "onnx/model/metadata.h"

typedef struct {
    Analysis *analysis;
    Cost cost;
    Tallier operators, modules;
} Counter;

// A function's values differ from call to call, so each call gets a copy. The document stays as it is.
static Analysis *with_own_functions(Analysis *analysis) {
    Model *model = analysis->model;
    ModelMessage *original = model->document->message;
    bool *all = memset(NEW_ARRAY(model->arena, bool, model->functions.count), true, model->functions.count);
    specialize_functions(model, all);
    Findings repeated = {0};
    Analysis *expanded =
        check_model(import_model(model->arena, model->document), analysis->registry, analysis->options, &repeated);
    findings_free(&repeated);
    model->document->message = original;
    return expanded;
}

static bool multiplies(const Graph *graph);

static bool holds_products(const Node *node) {
    if (node->regions)
        EACH (region, node->regions->graphs)
            if (multiplies(*region))
                return true;
    return false;
}

static bool multiplies(const Graph *graph) {
    EACH (node, graph->nodes)
        if ((*node)->callee || holds_products(*node) ||
            ((*node)->op && ((*node)->op->row.macs || (*node)->op->row.loops)))
            return true;
    return false;
}

static Dim count_node(Counter *counter, const Node *node, const char *module, bool enters_functions) {
    Arena *arena = counter->analysis->arena, scratch = {0};
    Dim macs = dim_of(0);
    if (node->callee && enters_functions) {
        module = module ? module : node_module(arena, node);
        EACH (inner, node->callee->body->nodes)
            macs = dim_add(macs, count_node(counter, *inner, module, true));
        return macs;
    }
    // How often a subgraph runs is not known.
    Site site = site_of(counter->analysis, node);
    macs = node->callee || holds_products(node) || !node->op ? UNKNOWN_DIM : node_macs(&scratch, &site);
    arena_free(&scratch);
    counter->cost.uncounted += !dim_is_constant(macs);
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
    bool expands = analysis->model->functions.count && expanded_node_count(analysis->model) <= MAX_EXPANDED_NODES;
    Counter counter = {expands ? with_own_functions(analysis) : analysis, .operators = {arena}, .modules = {arena}};
    NodeList nodes = counter.analysis->model->graph->nodes;
    counter.cost.by_node = NEW_ARRAY(arena, Dim, nodes.count);
    for (size_t i = 0; i < nodes.count; i++) {
        counter.cost.by_node[i] = count_node(&counter, nodes.items[i], NULL, expands);
        counter.cost.formula = dim_add(counter.cost.formula, counter.cost.by_node[i]);
    }
    counter.cost.by_operator = sorted_tallies(&counter.operators);
    counter.cost.by_module = sorted_tallies(&counter.modules);
    return COPY_ARRAY(arena, Cost, &counter.cost, 1);
}
