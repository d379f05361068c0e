#include "onnx/precision/summary.h"

#include "onnx/precision/types.h"
#include "onnx/proto/metadata.h"

static const char *lasting_text(Arena *arena, const char *string) {
    return string ? text(arena, "%.*s", MAX_MESSAGE_BYTES, string) : NULL;
}

static void add_kept(Arena *arena, KeptNodes *kept, const Node *node) {
    if (kept->count++ >= MAX_LISTED_NODES)
        return;
    Arena scratch = ARENA_ON_STACK(512);
    Location at = node_location(&scratch, node);
    const char **parts[] = {&at.graph, &at.op_type, &at.node_name, &at.module, &at.module_class, &at.source};
    // A node without a name is spared by its output's.
    at.value = at.node_name || !value_at(node->outputs, 0) ? NULL : lasting_text(arena, node->outputs.items[0]->name);
    for (size_t i = 0; i < COUNT(parts); i++)
        *parts[i] = lasting_text(arena, *parts[i]);
    PUSH(arena, kept->locations, at);
    arena_free(&scratch);
}

static void add_stored(const Plan *plan, PrecisionSummary *summary, const Value *value) {
    const Model *model = plan->analysis->model;
    Arena *arena = &model->document->arena;
    int64_t count = value->is_sparse ? tensor_count(value->sparse->values)
                                     : shape_elements(fact_of(plan->analysis, value)->type.shape).value;
    summary->bytes_before += count * element_info(element_of(plan->analysis, value))->bits / 8;
    summary->bytes_after += count * element_info(summary->goal)->bits / 8;
    if (value->origin == FROM_INPUT && value->graph == model->graph && model->ir_version > OLDEST_IR_VERSION)
        PUSH(arena, summary->retyped_defaults, lasting_text(arena, value->name));
}

static void add_interface(const Plan *plan, PrecisionSummary *summary, const Step *step) {
    Arena *arena = &plan->analysis->model->document->arena;
    EACH (input, step->results)
        if (plan_of(plan, input->value)->demand)
            PUSH(arena, summary->strained, lasting_text(arena, input->value->name));
    EACH (output, step->reads)
        if (plan_of(plan, output->value)->outlook.risk)
            PUSH(arena, summary->strained, lasting_text(arena, output->value->name));
}

static bool only_takes_any_type(const Step *step) {
    return !step->results.count && step->reads.count == 1 && step->reads.items[0].bond == EITHER;
}

PrecisionSummary *summarize_plan(const Plan *plan) {
    const Model *model = plan->analysis->model;
    Arena *arena = &model->document->arena, scratch = {0};
    PrecisionSummary *summary = NEW(arena, PrecisionSummary);
    bool *is_told = NEW_ARRAY(&scratch, bool, model->node_count);
    summary->goal = plan->request->goal;
    EACH (each, plan->steps) {
        const Step *step = *each;
        EACH (read, step->reads)
            summary->floored_masks += needs_floor(plan, step, read);
        // A call is told by the nodes of its function.
        bool is_node = step->kind == OPERATION ? !only_takes_any_type(step)
                                               : step->kind == PORT && !step->node->callee && step->reads.count;
        if (step->kind == STORED && !step->kept)
            add_stored(plan, summary, step->results.items[0].value);
        else if (step->kind == INTERFACE && !step->kept)
            add_interface(plan, summary, step);
        else if (is_node && !step->kept)
            summary->converted += step->kind == OPERATION;
        else if (is_node && !is_told[step->node->id]) {
            is_told[step->node->id] = true;
            add_kept(arena, &summary->kept[step->kept], step->node);
        }
    }
    arena_free(&scratch);
    return summary;
}
