// The pass that changes opsets.
#include "onnx/convert/changes.h"
#include "onnx/convert/refusals.h"
#include "onnx/rewrite/calls.h"

bool wants_opsets(const Pipeline *p) {
    return p->goal.opsets.count || p->goal.standard;
}

// Tells whether every node converted. If not, the model is as it was.
static bool try_change(Pipeline *p, bool trusts_calls, OpsetChange *change) {
    *change = begin_opset_change(p->r, &p->goal, trusts_calls);
    change_all_nodes(change);
    if (change->refused.count) {
        undo_opset_change(change);
        return false;
    }
    keep_opset_change(change);
    record_opset_changes(p, change);
    p->is_at_goal = true;
    return true;
}

// What blocks in a function's body may be known in each of its calls. Tells whether any function was copied.
static bool specialize_blocked(Pipeline *p, RefusedList refused) {
    bool *chosen = NEW_ARRAY(p->arena, bool, p->model->functions.count), any = false;
    EACH (each, refused)
        if (each->node->graph->function)
            any = chosen[each->node->graph->function->id] = true;
    if (!any || !specialize_functions(p->r, chosen))
        return false;
    record_change(p, NULL,
                  "gave each call its own copy of the functions that could not be converted for all calls at once");
    infer_again(p);
    return true;
}

void change_opsets(Pipeline *p) {
    if (p->model->has_training_info) {
        refuse_model(p, "the model has training graphs, which cannot be converted",
                     "clear its training_info, or export it for inference");
        return;
    }
    p->goal.drop_unused_imports |= p->goal.standard;
    OpsetChange change;
    if (try_change(p, false, &change))
        return;
    if (specialize_blocked(p, change.refused) && (has_errors(p->findings) || try_change(p, true, &change)))
        return;
    report_refusals(p, &change);
}
