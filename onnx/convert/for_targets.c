// Choosing the opsets at which targets really load a model.
#include "onnx/convert/converter.h"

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

static Cost cost_of(Analysis *analysis, const Goal *goal) {
    Converter trial = new_converter(analysis, goal);
    // A function that blocks is copied later, which most often frees it.
    trial.functions_are_special = true;
    plan_conversion(&trial);
    Cost cost = {refused_steps(&trial).count, 0, trial.missing_kernels};
    for (size_t id = 0; id < analysis->model->graphs.count; id++)
        EACH (step, trial.plans[id].steps)
            cost.nodes += step->node != NULL;
    return cost;
}

// The highest opset is not always the best: a release may admit one and lack some of its kernels.
static void choose_onnx_opset(Analysis *analysis, const Goal *goal, Opset *chosen) {
    OpsetRange range = common_range(goal, ONNX_DOMAIN);
    Opset first = *chosen, best = first;
    Cost least = {SIZE_MAX};
    for (int64_t distance = 0; distance <= 2 * (range.highest - range.lowest); distance++) {
        chosen->version = first.version + (distance % 2 ? -(distance + 1) / 2 : distance / 2);
        if (chosen->version < range.lowest || chosen->version > range.highest)
            continue;
        Cost cost = cost_of(analysis, goal);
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

Goal goal_for_targets(Analysis *analysis, const Goal *given) {
    Model *model = analysis->model;
    Arena *lasting = &model->document->arena;
    Goal goal = *given;
    goal.opsets = (Opsets){0};
    EACH (opset, given->opsets)
        PUSH(lasting, goal.opsets, *opset);
    if (!find_opset(goal.opsets, ML_DOMAIN) && find_opset(model->opsets, ML_DOMAIN))
        PUSH(lasting, goal.opsets, nearest_in_range(model, common_range(given, ML_DOMAIN)));
    if (!find_opset(goal.opsets, ONNX_DOMAIN)) {
        PUSH(lasting, goal.opsets, nearest_in_range(model, common_range(given, ONNX_DOMAIN)));
        choose_onnx_opset(analysis, &goal, &goal.opsets.items[goal.opsets.count - 1]);
    }
    return goal;
}
