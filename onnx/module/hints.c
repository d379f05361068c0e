// What a variable is called, if anything tells more than x or y does.
#include "onnx/module/plan.h"

#include "onnx/annotate/identifiers.h"

// A projection's name says what it gives, unless it only says where it stands.
static const char *layer_hint(Arena *arena, const char *name) {
    size_t length = strlen(name) - (ends_with(name, "_proj") ? strlen("_proj") : 0);
    const char *stem = text_copy(arena, name, length);
    return has_word("q k v qkv query key value gate up", stem) ? stem : NULL;
}

// "torch.cos" gives "cos".
static const char *function_hint(const Step *step) {
    const char *name = step->call.equivalent;
    if (!name || !starts_with(name, "torch.") || strchr(name + strlen("torch."), '.') || step->reads.count > 1 ||
        step->results.count > 1)
        return NULL;
    const OpVersion *op = step->node->op;
    bool only_moves = has_trait(op, VIEW | STRIDED_VIEW);
    return only_moves || (step->reads.count && step->node->inputs.count > 1) ? NULL : name + strlen("torch.");
}

static const char *result_hint(const Plan *plan, const Step *step, const Value *result, const bool *is_output) {
    const Fact *fact = fact_of(plan->analysis, result);
    if (step->is_placed)
        return layer_hint(plan->arena, step->scope->name);
    if (!step->node->op)
        return NULL;
    const Value *operand = step->reads.count && !step->node->regions ? step->reads.items[0] : NULL;
    const char *inherited = operand && !is_output[operand->id] ? plan_of(plan, operand)->hint : NULL;
    const OpVersion *op = step->node->op;
    if (inherited && step->results.count == 1 && has_trait(op, VIEW | STRIDED_VIEW))
        return inherited;
    if (fact->type.element == ELEMENT_BOOL)
        return inherited && strstr(inherited, "mask") ? inherited : "mask";
    // What is done to a query or a mask leaves it one.
    bool keeps_meaning =
        inherited && ((strstr(inherited, "mask") && step->reads.count == 1) || layer_hint(plan->arena, inherited));
    if (keeps_meaning && step->results.count == 1 && !op->row.macs && !op->row.loops &&
        shape_same(fact->type.shape, fact_of(plan->analysis, operand)->type.shape))
        return inherited;
    return function_hint(step);
}

void find_hints(Plan *plan) {
    const Graph *main = plan->analysis->model->graph;
    const bool *is_output = output_marks(plan->arena, plan->analysis->model);
    EACH (input, main->inputs)
        if (!strstr((*input)->name, "::") && !ends_in_counter((*input)->name))
            plan_of(plan, *input)->hint = plain_name(plan->arena, (*input)->name);
    EACH (output, main->outputs) {
        const char *name = plain_name(plan->arena, (*output)->name);
        // The names help to tell several results apart.
        if (main->outputs.count > 1 && (*output)->producer && *(*output)->name != '/' &&
            !strstr((*output)->name, "::") && !ends_in_counter((*output)->name))
            plan_of(plan, *output)->hint = name;
    }
    EACH (step, plan->all)
        EACH (result, (*step)->results)
            if (*result && !plan_of(plan, *result)->hint)
                plan_of(plan, *result)->hint = result_hint(plan, *step, *result, is_output);
}
