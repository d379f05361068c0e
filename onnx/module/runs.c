// Gathering the steps into calls of modules.
#include "onnx/module/plan.h"

#include <stdlib.h>

// The steps of one call of a child, or a single step of the module itself.
typedef struct Group {
    const Run *owner;
    Scope *child;
    const void *which_call;
    Steps steps;
    size_t turn;  // The groups run in this order.
    bool is_read; // By another group.
} Group;

typedef LIST(Group *) Groups;

static Group *source_of(const Plan *plan, const Run *run, const Value *value) {
    const Step *step = plan_of(plan, value)->step;
    return step && step->group && step->group->owner == run ? step->group : NULL;
}

// A call that other steps have interrupted goes on if it can wait for them, or needs none of them.
static bool can_go_on(const Plan *plan, Group *group, const Step *step, size_t next_turn) {
    bool needs_later = false;
    EACH (value, step->reads) {
        const Group *source = source_of(plan, group->owner, *value);
        needs_later |= source && source->turn > group->turn;
    }
    if (needs_later && !group->is_read)
        group->turn = next_turn;
    return !needs_later || !group->is_read;
}

// A module that is called again begins with the same layer, and each call has as many steps.
static bool begins_again(const Group *group, const Step *step) {
    return step->is_placed && step->scope == group->steps.items[0]->scope &&
           group->child->all_steps % group->steps.count == 0;
}

static Groups group_steps(Plan *plan, const Run *run) {
    Groups groups = {0};
    Table latest = {0};
    size_t turn = 0;
    EACH (each, run->steps) {
        Step *step = *each;
        Scope *child = step->scope == run->scope ? NULL : ancestor_at(step->scope, run->scope->depth + 1);
        const void *which_call = child == step->called_again ? step->which_call : NULL;
        Group *own = NULL;
        Group **place = child && !child->layer ? (Group **)table_slot(plan->arena, &latest, child->name) : &own;
        turn++;
        if (!*place || (*place)->which_call != which_call || begins_again(*place, step) ||
            !can_go_on(plan, *place, step, turn)) {
            *place = COPY_ARRAY(plan->arena, Group, (&(Group){run, child, which_call, .turn = turn}), 1);
            PUSH(plan->arena, groups, *place);
        }
        step->group = *place;
        PUSH(plan->arena, step->group->steps, step);
        EACH (value, step->reads) {
            Group *source = source_of(plan, run, *value);
            if (source && source != step->group)
                source->is_read = true;
        }
    }
    return groups;
}

static int by_turn(const void *a, const void *b) {
    size_t first = (*(Group *const *)a)->turn, second = (*(Group *const *)b)->turn;
    return (first > second) - (first < second);
}

static Run *new_run(Plan *plan, Scope *scope, Steps steps, size_t start) {
    Run *run = COPY_ARRAY(plan->arena, Run, (&(Run){scope, steps, .start = start, .end = start}), 1);
    Groups groups = group_steps(plan, run);
    if (groups.count)
        qsort((void *)groups.items, groups.count, sizeof(Group *), by_turn);
    run->steps = (Steps){0};
    EACH (group, groups) {
        Steps members = (*group)->steps;
        Part part = {(*group)->child ? NULL : members.items[0]};
        if (part.step)
            part.step->position = run->end;
        else
            members = (part.run = new_run(plan, (*group)->child, members, run->end))->steps;
        EACH (step, members)
            PUSH(plan->arena, run->steps, *step);
        run->end += members.count;
        PUSH(plan->arena, run->parts, part);
    }
    return run;
}

Run *find_runs(Plan *plan) {
    Run *run = new_run(plan, plan->root, plan->top, 0);
    EACH (step, run->steps)
        EACH (value, (*step)->reads)
            plan_of(plan, *value)->last_read = (*step)->position;
    EACH (value, plan->returned)
        plan_of(plan, *value)->last_read = SIZE_MAX;
    ValueList outputs = plan->analysis->model->graph->outputs;
    for (size_t i = 0; i < outputs.count; i++)
        plan_of(plan, outputs.items[i])->output_number = i + 1;
    return run;
}
