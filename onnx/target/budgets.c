#include "onnx/target/budgets.h"

#include "onnx/analyze/cost.h"
#include "onnx/analyze/memory.h"
#include "onnx/analyze/weights.h"
#include "onnx/check/bindings.h"
#include "onnx/proto/metadata.h"

typedef struct {
    const char *what;
    int64_t used, allowed;
    size_t uncounted; // Values or nodes that `used` leaves out.
    const Node *worst;
    const char *help;
} Spending;

static void judge(const Target *target, Arena *arena, Spending spending, Findings *findings) {
    bool over = spending.used > spending.allowed;
    if (!over && !spending.uncounted)
        return;
    const char *message =
        text(arena, "%s allows %s %s, and the model needs %s%s", target->name, grouped(arena, spending.allowed),
             spending.what, spending.uncounted ? "at least " : "", grouped(arena, spending.used));
    findings_add(findings,
                 (Finding){RULE_TARGET_BUDGET, .unproven = !over, .message = message,
                           .help = over ? spending.help : "the rest depends on data, so the budget cannot be verified",
                           .location = over && spending.worst ? node_location(arena, spending.worst) : (Location){0}});
}

static const Node *costliest_node(const Graph *graph, const Cost *cost) {
    size_t worst = 0;
    for (size_t i = 0; i < graph->nodes.count; i++)
        worst = dim_is_constant(cost->by_node[i]) && cost->by_node[i].value > cost->by_node[worst].value ? i : worst;
    return graph->nodes.count ? graph->nodes.items[worst] : NULL;
}

void check_budgets(const Target *target, Analysis *analysis, Findings *findings) {
    Arena *arena = analysis->arena;
    const Graph *graph = analysis->model->graph;
    const Budgets *budgets = &target->budgets;
    if (budgets->weight_bytes)
        judge(target, arena,
              (Spending){"bytes of weights", count_weights(analysis->model).bytes, budgets->weight_bytes,
                         .help = "quantize the weights, or store them as float16"},
              findings);
    if ((!budgets->arena_bytes && !budgets->macs) || !analysis->is_sound)
        return;
    Names unbound = unbound_symbols(analysis);
    if (unbound.count) {
        findings_add(findings, (Finding){RULE_TARGET_BUDGET,
                                         .message = text(arena, "%s has budgets that depend on sizes, and %s %s none",
                                                         target->name, joined(arena, unbound, " and "),
                                                         unbound.count > 1 ? "have" : "has"),
                                         .help = "give each its largest size with --dim NAME=N"});
        return;
    }
    if (budgets->arena_bytes) {
        const MemoryPlan *plan = plan_memory(analysis);
        judge(target, arena,
              (Spending){"bytes of arena", plan->arena_bytes, budgets->arena_bytes, plan->unplanned.count,
                         graph->nodes.count ? graph->nodes.items[plan->peak_node] : NULL,
                         "the peak is at this node; 'onnxvet inspect --format html' shows what lives there"},
              findings);
    }
    if (budgets->macs) {
        const Cost *cost = count_cost(analysis);
        judge(target, arena,
              (Spending){"multiply-adds", cost->total, budgets->macs, cost->uncounted, costliest_node(graph, cost),
                         "this node costs the most; 'onnxvet inspect' lists the others"},
              findings);
    }
}
