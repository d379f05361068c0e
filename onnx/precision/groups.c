// The decisions that depend on a step's neighbours.
#include "onnx/precision/plan.h"
#include "onnx/precision/types.h"

static Step *leader_of(Step *step) {
    while (step->link) {
        step->link = step->link->link ? step->link->link : step->link;
        step = step->link;
    }
    return step;
}

static void join(Step *a, Step *b) {
    a = leader_of(a);
    b = leader_of(b);
    if (a != b)
        a->link = b;
}

// No Cast can stand between these steps, so one that keeps its type keeps them all.
static void keep_tied(Plan *plan) {
    EACH (step, plan->steps) {
        if ((*step)->twin)
            join(*step, (*step)->twin);
        EACH (read, (*step)->reads) {
            Step *maker = plan_of(plan, read->value)->maker;
            if (!maker)
                keep(*step, FOR_UNKNOWN);
            else if (!is_castable(plan->analysis, read->value))
                join(*step, maker);
        }
    }
    EACH (step, plan->steps)
        keep(leader_of(*step), (*step)->kept ? FOR_TIED : NO_REASON);
    EACH (step, plan->steps)
        keep(*step, leader_of(*step)->kept ? FOR_TIED : NO_REASON);
}

// A comparison or a search has no float to give, so it changes only if an operand does.
static void keep_lone_readers(Plan *plan) {
    EACH (step, plan->steps) {
        bool is_lone = (*step)->kind == OPERATION && !(*step)->results.count;
        EACH (read, (*step)->reads)
            is_lone &= !changes_type(plan, read->value) || is_flexible(plan_of(plan, read->value)->maker);
        keep(*step, is_lone ? FOR_BETWEEN : NO_REASON);
    }
}

static void note_border(Step *step, const Step *neighbour) {
    if (!step->kept && neighbour->kept && neighbour->kind != INTERFACE && !is_flexible(neighbour))
        leader_of(step)->borders_kept = true;
}

// An island is a connected group of steps that are to change. One without a product or a weight saves less than the
// Casts around it cost.
static void keep_idle_islands(Plan *plan) {
    EACH (step, plan->steps)
        EACH (read, (*step)->reads)
            if (wants_new_type(*step, read) && changes_type(plan, read->value) &&
                plan_of(plan, read->value)->maker->kind != STORED)
                join(*step, plan_of(plan, read->value)->maker);
    EACH (each, plan->steps) {
        Step *step = *each;
        bool pays = step->effect == PRODUCT || step->kind == INTERFACE;
        EACH (read, step->reads) {
            const ValuePlan *value = plan_of(plan, read->value);
            if (!value->maker || read->bond == EITHER)
                continue;
            pays |= value->outlook.provenance == WEIGHTS && value->maker->kind == STORED && !value->maker->kept;
            note_border(step, value->maker);
            if (value->maker->kind != STORED)
                note_border(value->maker, step);
        }
        leader_of(step)->pays |= pays && !step->kept;
    }
    EACH (step, plan->steps)
        if (!is_flexible(*step) && leader_of(*step)->borders_kept && !leader_of(*step)->pays)
            keep(*step, FOR_BETWEEN);
}

// A constant or a Cast changes unless that would round what some reader takes in the old type. On the way to float
// nothing is lost, but then a Cast would follow.
static void follow_readers(Plan *plan) {
    EACH (step, plan->steps)
        EACH (read, (*step)->reads) {
            ValuePlan *value = plan_of(plan, read->value);
            bool wants_new = wants_new_type(*step, read) && !needs_floor(plan, *step, read);
            value->wanted_new |= wants_new;
            value->wanted_old |= !wants_new && (read->bond != EITHER || insists_on_type(*step));
        }
    EACH (step, plan->steps) {
        if (!is_flexible(*step))
            continue;
        const ValuePlan *value = plan_of(plan, (*step)->results.items[0].value);
        if (value->wanted_old || value->outlook.risk == FOR_LARGE || (value->outlook.risk && !value->wanted_new))
            keep(*step, FOR_BETWEEN);
    }
}

void decide_groups(Plan *plan) {
    keep_tied(plan);
    if (narrows(plan->request)) {
        keep_lone_readers(plan);
        keep_idle_islands(plan);
    }
    follow_readers(plan);
}
