// The pass that chooses the opsets at which the targets really load a model.
#include "onnx/convert/opset_change.h"
#include "onnx/convert/pipeline.h"

// How far a model goes from the first opset that works, only to have fewer nodes.
enum { NEARBY_OPSETS = 2 };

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
    size_t refusals, nodes, workarounds;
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
    Cost cost = {change.refused.count, count_nodes(r->model->graph), change.replacer->missing_kernels};
    EACH (function, r->model->functions)
        cost.nodes += count_nodes((*function)->body);
    undo_opset_change(&change);
    return cost;
}

// The highest opset is not always the best: a release may admit one and lack some of its kernels.
static void choose_onnx_opset(Rewriter *r, const Goal *goal, Opset *chosen) {
    OpsetRange range = common_range(goal, ONNX_DOMAIN);
    Opset first = *chosen, best = first;
    Cost least = {SIZE_MAX};
    for (int64_t distance = 0; distance <= 2 * (range.highest - range.lowest); distance++) {
        chosen->version = first.version + (distance % 2 ? -(distance + 1) / 2 : distance / 2);
        if (chosen->version < range.lowest || chosen->version > range.highest)
            continue;
        Cost cost = cost_of(r, goal);
        if (cost.refusals < least.refusals ||
            (cost.refusals == least.refusals && !cost.refusals && cost.nodes < least.nodes)) {
            least = cost;
            best = *chosen;
        }
        if (!least.refusals && (!least.workarounds || distance >= 2 * NEARBY_OPSETS))
            break;
    }
    *chosen = best;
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
    if (!find_opset(given, ONNX_DOMAIN)) {
        PUSH(p->arena, goal->opsets, nearest_in_range(p->model, common_range(goal, ONNX_DOMAIN)));
        choose_onnx_opset(p->r, goal, &goal->opsets.items[goal->opsets.count - 1]);
    }
}
