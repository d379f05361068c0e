// Numbers that float16 may not hold arise at some steps, and pass from step to step until one makes them moderate.
// All steps on that way keep their type.
#include "onnx/precision/outlook.h"
#include "onnx/precision/types.h"

static Outlook outlook_at(const Plan *plan, const Step *step, size_t index) {
    EACH (read, step->reads)
        if (read->index == index)
            return plan_of(plan, read->value)->outlook;
    return (Outlook){CONSTANTS};
}

static bool is_stored(const Plan *plan, const Value *value) {
    const Step *maker = plan_of(plan, value)->maker;
    return maker && maker->kind == STORED;
}

static bool leads_to_reduction(const Plan *plan, const Step *step) {
    if (step->effect == ROOT || step->effect == LOGARITHM || step->effect == INVERTS)
        return true;
    size_t computed = 0;
    EACH (read, step->reads)
        computed += !is_stored(plan, read->value);
    if (step->effect == DIVIDES && computed == 2)
        return true;
    bool is_reduced = false;
    EACH (result, step->results)
        is_reduced |= plan_of(plan, result->value)->is_reduced;
    return is_reduced && computed == 1 && step->effect != PRODUCT && step->effect != BOUNDS;
}

static void find_reductions(Plan *plan) {
    for (size_t i = plan->steps.count; i-- > 0;) {
        const Step *step = plan->steps.items[i];
        bool reduces = leads_to_reduction(plan, step);
        EACH (read, step->reads) {
            plan_of(plan, read->value)->is_reduced |= reduces;
            plan_of(plan, read->value)->is_summed |= step->effect == GROWS;
        }
    }
}

// A weight that indices pick from, or that a mask selects, is data from then on.
static bool has_varying_input(const Plan *plan, const Step *step) {
    if (step->kind != OPERATION)
        return false;
    EACH (input, step->node->inputs) {
        const Fact *fact = fact_of(plan->analysis, *input);
        if (*input && !plan_of(plan, *input)->maker && !fact->tensor && !fact->contents)
            return true;
    }
    return false;
}

// A list of tiny numbers that is added is a bias that hardly matters, unless the sum is about to be divided by.
static bool is_faint_bias(const Plan *plan, const Step *step, const Value *value) {
    return step->effect == PASSES && plan_of(plan, value)->outlook.risk == FOR_TINY && is_stored(plan, value) &&
           !dim_is(shape_elements(fact_of(plan->analysis, value)->type.shape), 1) && step->results.count &&
           !plan_of(plan, step->results.items[0].value)->is_reduced;
}

// A mask is made from one huge number, and holds it only here and there.
static bool scales_up(const Plan *plan, const Step *step, const Value *value) {
    return plan_of(plan, value)->outlook.risk == FOR_LARGE && is_stored(plan, value) &&
           (step->effect == MULTIPLIES || step->effect == PRODUCT ||
            !dim_is(shape_elements(fact_of(plan->analysis, value)->type.shape), 1));
}

static Provenance provenance_for(const Step *step, Outlook operand) {
    return step->sums_few && operand.provenance == WEIGHTS ? CONSTANTS : operand.provenance;
}

static Outlook join_reads(const Plan *plan, const Step *step) {
    Outlook all = {.risk = step->own_risk};
    bool has[WEIGHTS + 1] = {[DATA] = step->kind == INTERFACE || step->own_risk == FOR_CARRIED};
    EACH (read, step->reads) {
        Outlook one = plan_of(plan, read->value)->outlook;
        if (read->is_mask || read->bond == FIXED)
            continue;
        has[provenance_for(step, one)] = true;
        all.risk = graver(all.risk, is_faint_bias(plan, step, read->value) ? NO_REASON : one.risk);
        all.is_scaled_up |= one.is_scaled_up || scales_up(plan, step, read->value);
        all.is_factor |= one.is_factor;
        all.is_dequantized |= one.is_dequantized;
        all.has_tiny_number |= one.has_tiny_number && step->effect == MOVES;
    }
    bool mixes_weights = has[WEIGHTS] && (has[INTEGERS] || step->effect == PRODUCT || has_varying_input(plan, step));
    all.provenance = has[DATA] || mixes_weights ? DATA : has[INTEGERS] ? INTEGERS : has[WEIGHTS] ? WEIGHTS : CONSTANTS;
    return all;
}

// Of a cast from a type that does not change.
static Outlook outlook_of_cast(const Plan *plan, const Step *step) {
    const Value *input = step->node->inputs.items[0];
    Element element = element_of(plan->analysis, input);
    const ElementInfo *info = element_info(element);
    if (element == ELEMENT_BOOL)
        return (Outlook){CONSTANTS};
    if (element == ELEMENT_FLOAT16 || (info->bits && info->bits <= 8))
        return (Outlook){fact_of(plan->analysis, input)->tensor ? stored_provenance(plan, input) : DATA};
    return (Outlook){element_is_integer(element) ? INTEGERS : DATA,
                     element_is_integer(element) ? FOR_SIZES : FOR_DOUBLE};
}

// A layer takes what it is given as activations, unless there is evidence that they are large: they were
// scaled up, it multiplies two computed values, or its result is about to be reduced. Otherwise a risk ends here.
static Reason product_risk(const Plan *plan, Step *step, Outlook all) {
    Reason certain = step->own_risk == FOR_COARSE ? NO_REASON : step->own_risk, computed = NO_REASON;
    EACH (read, step->reads) {
        Outlook one = plan_of(plan, read->value)->outlook;
        bool is_constant = one.provenance == WEIGHTS || (one.provenance == CONSTANTS && is_stored(plan, read->value));
        step->has_weight |= one.provenance == WEIGHTS;
        if (read->is_mask || read->bond == FIXED)
            continue;
        // After the two factors come addends. Those may be as small as they like, but no weight makes them moderate.
        if (read->index >= 2)
            certain = graver(certain,
                             one.risk >= FOR_GROWTH || (one.risk == FOR_COARSE && !is_constant) ? one.risk : NO_REASON);
        else if (is_constant && (one.risk == FOR_LARGE || one.risk == FOR_TINY))
            certain = graver(certain, one.risk);
        else if (one.risk >= FOR_GROWTH)
            computed = graver(computed, one.risk);
    }
    if (all.provenance == INTEGERS)
        return FOR_SIZES;
    bool is_reduced = step->results.count && plan_of(plan, step->results.items[0].value)->is_reduced;
    return graver(certain, !step->has_weight || is_reduced || all.is_scaled_up ? computed : NO_REASON);
}

static Outlook quotient_outlook(const Plan *plan, const Step *step, Outlook all) {
    Outlook above = outlook_at(plan, step, 0), below = outlook_at(plan, step, 1);
    if (!below.risk)
        return all;
    if (below.provenance == CONSTANTS)
        all.risk = below.risk == FOR_TINY ? all.risk : above.risk;
    else if (above.provenance == CONSTANTS)
        all.is_factor = true;
    else if (all.provenance != INTEGERS)
        all.risk = NO_REASON;
    return all;
}

// A tiny lower bound is there to be divided by.
static Reason clamped_risk(const Plan *plan, const Step *step) {
    Reason low = graver(outlook_at(plan, step, 1).risk, step->own_risk), high = outlook_at(plan, step, 2).risk;
    Reason own = step->reads.count == 3 && !low && !high ? NO_REASON : outlook_at(plan, step, 0).risk;
    return low == FOR_TINY || high == FOR_TINY ? graver(own, FOR_TINY) : own;
}

// Whatever its first operand was, only a huge scale or bias makes its result large.
static Outlook bounded_outlook(const Plan *plan, const Step *step, Provenance provenance) {
    bool is_large = false;
    EACH (read, step->reads)
        is_large |= (read->index == 1 || read->index == 2) && !read->is_mask && scales_up(plan, step, read->value);
    return (Outlook){provenance == CONSTANTS ? DATA : provenance, is_large ? FOR_LARGE : NO_REASON, is_large};
}

static Outlook result_outlook(const Plan *plan, const Step *step, Outlook all) {
    switch (step->effect) {
    case BOUNDS:
    case LOGARITHM:
        return bounded_outlook(plan, step, all.provenance);
    case CLAMPS:
        return (Outlook){all.provenance, clamped_risk(plan, step)};
    case GROWS:
        return (Outlook){all.provenance, graver(all.risk, FOR_GROWTH)};
    case ROOT:
        all.risk = all.risk == FOR_SIZES ? NO_REASON : all.risk;
        return all;
    case MULTIPLIES:
        EACH (read, step->reads) {
            Outlook other = plan_of(plan, read->value)->outlook;
            if (all.is_factor && !other.is_factor &&
                (other.provenance == DATA || (other.provenance == WEIGHTS && is_matrix(plan, read->value))))
                return (Outlook){all.provenance};
        }
        return all;
    case DIVIDES:
        return quotient_outlook(plan, step, all);
    case INVERTS:
        all.is_factor = all.risk && !all.is_factor;
        return all;
    case COUNTS:
        return (Outlook){INTEGERS, FOR_SIZES};
    case DEQUANTIZES:
        return (Outlook){.is_dequantized = true};
    case PRODUCT:
        return (Outlook){all.provenance, all.risk, all.is_scaled_up};
    default:
        return all;
    }
}

static bool has_tiny_divisor(const Plan *plan, const Step *step) {
    size_t divisor = step->effect == DIVIDES ? 1 : step->divisor;
    return (divisor || step->effect == INVERTS) && outlook_at(plan, step, divisor).has_tiny_number;
}

static void set_outlooks(Plan *plan, Step *step, Outlook first, Outlook others) {
    EACH (result, step->results) {
        Outlook outlook = result->index && step->kind != PORT ? others : first;
        Magnitudes known;
        if (outlook.provenance != DATA && known_magnitudes(plan, result->value, &known)) {
            outlook = outlook_of_numbers(known, outlook.provenance);
            keep(step, is_flexible(step) ? NO_REASON : outlook.risk);
        }
        plan_of(plan, result->value)->outlook = outlook;
    }
}

// Two activations are multiplied for a dot product or a variance, as one is with itself.
static bool grows_like_square(const Plan *plan, const Step *step) {
    if (step->effect != MULTIPLIES || step->results.count != 1)
        return false;
    const Value *result = step->results.items[0].value;
    bool grows = result->uses == 1 && (plan_of(plan, result)->is_reduced || plan_of(plan, result)->is_summed);
    EACH (read, step->reads)
        grows &= plan_of(plan, read->value)->outlook.provenance == DATA && !plan_of(plan, read->value)->outlook.risk;
    return grows;
}

static void follow_step(Plan *plan, Step *step) {
    step->effect = grows_like_square(plan, step) ? GROWS : step->effect;
    bool casts_other = step->effect == CONVERTS && (!step->reads.count || step->reads.items[0].index);
    Outlook all = casts_other ? outlook_of_cast(plan, step) : join_reads(plan, step);
    if (step->effect == PRODUCT)
        all.risk = product_risk(plan, step, all);
    else if (has_tiny_divisor(plan, step))
        all.risk = graver(all.risk, FOR_TINY);
    bool reads_numbers = step->reads.count != 1 || step->reads.items[0].bond != EITHER;
    if (!is_flexible(step) && step->kind != INTERFACE && reads_numbers) {
        keep(step, all.is_dequantized ? FOR_QUANTIZED : all.risk);
        keep(step, step->effect == GROWS ? FOR_GROWTH : all.provenance == INTEGERS ? FOR_SIZES : NO_REASON);
    }
    all.is_dequantized &= step->effect == MOVES;
    Outlook first = result_outlook(plan, step, all);
    first.is_scaled_up &= first.risk == FOR_LARGE;
    set_outlooks(plan, step, first, step->effect == BOUNDS && step->kept != FOR_UNKNOWN ? all : first);
}

// A weight that only products read, which keep their type anyway, need not be read.
static void find_measured(Plan *plan, bool *is_measured) {
    EACH (step, plan->steps)
        EACH (read, (*step)->reads)
            is_measured[read->value->id] |= !(*step)->kept || (*step)->effect != PRODUCT;
}

void follow_risks(Plan *plan) {
    bool *is_measured = NEW_ARRAY(&plan->arena, bool, plan->analysis->model->value_count);
    find_measured(plan, is_measured);
    find_reductions(plan);
    EACH (each, plan->steps) {
        Step *step = *each;
        if (step->kind != STORED) {
            follow_step(plan, step);
            continue;
        }
        const Value *value = step->results.items[0].value;
        plan_of(plan, value)->outlook = is_measured[value->id] || !value->uses
                                            ? outlook_of_stored(plan, value)
                                            : (Outlook){stored_provenance(plan, value)};
    }
}
