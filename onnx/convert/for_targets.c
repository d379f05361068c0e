// The pass that chooses the opsets at which the targets really run a model, and simplifies it if there are none.
#include "onnx/convert/opset_change.h"
#include "onnx/convert/pipeline.h"
#include "onnx/target/check.h"

// How far a model goes from the first opset that works, only to have fewer nodes.
enum { NEARBY_OPSETS = 2 };
// Of the nodes that block at one opset, so many are tried at another before the whole model is.
enum { SAMPLED_BLOCKERS = 32 };

static OpsetRange common_range(const Goal *goal, const char *domain) {
    const Domain *known = builtin_domain(domain);
    OpsetRange common = {known->name, same_text(domain, ONNX_DOMAIN) ? LOWEST_TARGET_OPSET : 1, known->newest_opset};
    EACH (target, goal->targets) {
        const OpsetRange *range = opset_range(*target, domain);
        common.lowest = range && range->lowest > common.lowest ? range->lowest : common.lowest;
        common.highest = range && range->highest < common.highest ? range->highest : common.highest;
    }
    // No opset suits them all. The check of the output then says so.
    common.lowest = common.lowest > common.highest ? common.highest : common.lowest;
    return common;
}

static Opset nearest_in_range(const Model *model, OpsetRange range) {
    const Opset *own = find_opset(model->opsets, range.domain);
    int64_t version = own && own->version < range.highest ? own->version : range.highest;
    return (Opset){range.domain, version < range.lowest ? range.lowest : version};
}

typedef struct {
    RefusedList refused;
    size_t nodes, workarounds;
    bool used_up_budget;
} Cost;

static size_t count_nodes(const Graph *graph) {
    size_t count = 0;
    for (const Node *node = graph->first; node; node = node->next) {
        count++;
        if (node->regions)
            EACH (region, node->regions->graphs)
                count += count_nodes(*region);
    }
    return count;
}

static Cost cost_of(Rewriter *r, const Goal *goal) {
    // A function that blocks is copied later, which most often frees it.
    OpsetChange change = begin_opset_change(r, goal, true);
    change_all_nodes(&change);
    Cost cost = {change.refused, count_nodes(r->model->graph), change.replacer->missing_kernels,
                 has_used_up_budget(&change)};
    EACH (function, r->model->functions)
        cost.nodes += count_nodes((*function)->body);
    undo_opset_change(&change);
    return cost;
}

// Trying the few nodes that blocked before is far cheaper than trying all.
static bool blocks_again(Rewriter *r, const Goal *goal, RefusedList refused) {
    OpsetChange change = begin_opset_change(r, goal, true);
    size_t count = refused.count < SAMPLED_BLOCKERS ? refused.count : SAMPLED_BLOCKERS;
    for (size_t i = 0; i < count && change.refused.count == i; i++)
        change_node(&change, refused.items[i].node);
    undo_opset_change(&change);
    return change.refused.count == count;
}

// The highest opset is not always the best: a release may admit one and lack some of its kernels.
// Gives the cost at the chosen one.
static Cost choose_onnx_opset(Rewriter *r, const Goal *goal, Opset *chosen) {
    OpsetRange range = common_range(goal, ONNX_DOMAIN);
    Opset first = *chosen = nearest_in_range(r->model, range), best = first;
    Cost least = cost_of(r, goal);
    for (int64_t distance = 1; distance <= 2 * (range.highest - range.lowest) && !least.used_up_budget; distance++) {
        if (!least.refused.count && (!least.workarounds || distance > 2 * NEARBY_OPSETS))
            break;
        chosen->version = first.version + (distance % 2 ? -(distance + 1) / 2 : distance / 2);
        if (chosen->version < range.lowest || chosen->version > range.highest ||
            ((distance > 2 * NEARBY_OPSETS || least.refused.count > SAMPLED_BLOCKERS) && least.refused.count &&
             blocks_again(r, goal, least.refused)))
            continue;
        Cost cost = cost_of(r, goal);
        if (cost.refused.count < least.refused.count || (!cost.refused.count && cost.nodes < least.nodes)) {
            least = cost;
            best = *chosen;
        }
    }
    *chosen = best;
    return least;
}

// Whether a target has an error against the model that no rewrite of one node would end.
static bool has_fault_beyond_nodes(Pipeline *p) {
    Findings found = {0};
    EACH (target, p->goal.targets)
        check_target(*target, p->r->analysis, BEFORE_CONVERTING, &found);
    bool has_any = false;
    EACH (finding, found.list) {
        RuleId rule = finding->rule;
        has_any |= finding_severity(finding) == SEVERITY_ERROR &&
                   (rule == RULE_TARGET_RANK || rule == RULE_TARGET_DYNAMIC_SHAPE || rule == RULE_TARGET_BROADCAST ||
                    rule == RULE_TARGET_BUDGET || (rule == RULE_TARGET_CONDITION && finding->location.value));
    }
    findings_free(&found);
    return has_any;
}

// `chosen` is NULL if the user has named the opset.
static Cost least_cost(Pipeline *p, Opset *chosen) {
    return chosen ? choose_onnx_opset(p->r, &p->goal, chosen) : cost_of(p->r, &p->goal);
}

static bool any_prefers_simplified(Targets targets) {
    EACH (target, targets)
        if ((*target)->prefers_simplified)
            return true;
    return false;
}

static void simplify_for_targets(Pipeline *p, bool is_needed) {
    record_change(p, NULL,
                  is_needed ? "simplified the model, as the target would not take it otherwise"
                            : "simplified the model, as the target prefers");
    p->goal.inline_functions = true;
    if (wants_inlining(p))
        inline_calls(p);
    settle(p->r);
    if (!has_errors(p->findings))
        simplify(p);
    settle(p->r);
}

bool wants_targets(const Pipeline *p) {
    return p->goal.targets.count > 0;
}

void aim_at_targets(Pipeline *p) {
    Goal *goal = &p->goal;
    Opsets given = goal->opsets;
    goal->drop_unused_imports = true;
    goal->opsets = (Opsets){0};
    EACH (opset, given)
        PUSH(p->arena, goal->opsets, *opset);
    if (!find_opset(given, ML_DOMAIN) && find_opset(p->model->opsets, ML_DOMAIN))
        PUSH(p->arena, goal->opsets, nearest_in_range(p->model, common_range(goal, ML_DOMAIN)));
    Opset *chosen = NULL;
    if (!find_opset(given, ONNX_DOMAIN)) {
        PUSH(p->arena, goal->opsets, (Opset){ONNX_DOMAIN});
        chosen = &goal->opsets.items[goal->opsets.count - 1];
    }
    Cost cost = least_cost(p, chosen);
    // A change of precision may still end what blocks, and must see the nodes that the user has named.
    if (goal->simplify || goal->precision)
        return;
    bool is_needed = cost.refused.count || has_fault_beyond_nodes(p);
    if (!is_needed && !(cost.workarounds && any_prefers_simplified(goal->targets)))
        return;
    simplify_for_targets(p, is_needed);
    if (!has_errors(p->findings))
        least_cost(p, chosen);
}

// A pattern knows nothing of the nodes that read its result, whose conditions it may break.
bool wants_refitting(const Pipeline *p) {
    return wants_targets(p) && p->conversion->simplified;
}
