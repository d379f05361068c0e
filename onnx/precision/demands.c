// A step that needs all digits gains nothing if they were rounded off just before. So its demand passes back from step
// to step, as far as a product or a step that bounds its result.
#include "onnx/precision/plan.h"

static Reason demand_on_results(const Plan *plan, const Step *step) {
    EACH (result, step->results)
        if (plan_of(plan, result->value)->demand)
            return plan_of(plan, result->value)->demand;
    return NO_REASON;
}

// What is divided by a large size or constant is likely to be large itself.
static bool is_large_dividend(const Plan *plan, const Step *step, const Operand *read) {
    if (step->effect != DIVIDES || step->reads.count != 2 || read->index)
        return false;
    Outlook divisor = plan_of(plan, step->reads.items[1].value)->outlook;
    return divisor.provenance != DATA &&
           (divisor.risk == FOR_SIZES || divisor.risk == FOR_COARSE || divisor.risk == FOR_LARGE);
}

static Reason own_demand(const Plan *plan, const Step *step, const Operand *read) {
    if (read->is_exact)
        return step->kept == FOR_QUANTIZED ? FOR_QUANTIZED : FOR_EXACT;
    if (is_large_dividend(plan, step, read))
        return FOR_GROWTH;
    // What meets a tiny constant is likely to be tiny itself.
    if (step->kept == FOR_TINY && step->effect == PASSES)
        return FOR_TINY;
    // Constants that are computed for a step are rounded only if it is.
    bool is_constant = plan_of(plan, read->value)->outlook.provenance == CONSTANTS;
    return is_constant && !is_flexible(step) && step->kind != INTERFACE ? step->kept : NO_REASON;
}

void follow_demands(Plan *plan) {
    for (size_t i = plan->steps.count; i-- > 0;) {
        Step *step = plan->steps.items[i];
        Reason demand = step->kind == INTERFACE ? NO_REASON : demand_on_results(plan, step);
        // A layer is rounded whatever follows it.
        if (step->has_weight && !(step->sums_few && demand == FOR_EXACT))
            demand = NO_REASON;
        keep(step, demand > FOR_RANDOM ? FOR_BETWEEN : demand);
        if (step->effect == PRODUCT || step->effect == BOUNDS)
            demand = NO_REASON;
        EACH (read, step->reads) {
            ValuePlan *value = plan_of(plan, read->value);
            Reason own = own_demand(plan, step, read);
            value->demand = value->demand ? value->demand : own ? own : demand;
        }
    }
}
