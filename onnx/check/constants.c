#include "onnx/check/constants.h"

bool is_stored_constant(const Value *value) {
    return value->producer ? has_trait(value->producer->op, TRAIT_BIT(TRAIT_CONSTANT_LIKE)) : value->tensor != NULL;
}

const Tensor *stored_tensor_of(const Analysis *analysis, const Value *value) {
    return value->producer || value->is_sparse ? constant_tensor(analysis, value) : value->tensor;
}

bool has_fixed_contents(const Fact *fact) {
    const Contents *contents = fact->contents;
    for (size_t i = 0; contents && contents->dims && i < contents->count; i++)
        if (!dim_is_constant(contents->dims[i]))
            return false;
    return contents && fact->type.kind == TYPE_TENSOR && (contents->dims || contents->ints || contents->reals);
}

bool is_untaken(const Analysis *analysis, const Graph *graph) {
    for (; graph->owner; graph = graph->owner->graph) {
        const Contents *condition = fact_of(analysis, value_at(graph->owner->inputs, 0))->contents;
        if (has_trait(graph->owner->op, NO_REGION_ARGUMENTS) && condition && condition->count == 1 && condition->dims &&
            dim_is_constant(condition->dims[0]) &&
            same_text(graph->role, condition->dims[0].value ? "else_branch" : "then_branch"))
            return true;
    }
    return false;
}

static bool has_sizes_as_contents(const Fact *fact) {
    const Contents *contents = fact->contents;
    for (size_t i = 0; contents && contents->dims && i < contents->count; i++)
        if (!dim_is_known(contents->dims[i]))
            return false;
    return contents && contents->dims;
}

static bool is_varying(const Analysis *analysis, const Value *value, bool takes_symbols) {
    return value->id < analysis->varying[takes_symbols].count &&
           analysis->varying[takes_symbols].items[value->id] == value;
}

static bool follows_from_constants(const Analysis *analysis, const Value *value, bool takes_symbols, int *steps_left) {
    const Node *node = value->producer;
    const Fact *fact = fact_of(analysis, value);
    if (is_stored_constant(value) || has_fixed_contents(fact) || (takes_symbols && has_sizes_as_contents(fact)))
        return true;
    if (!node || is_varying(analysis, value, takes_symbols) || !has_trait(node->op, PURE) || node->regions ||
        --*steps_left < 0)
        return false;
    EACH (input, node->inputs)
        if (*input && !follows_from_constants(analysis, *input, takes_symbols, steps_left))
            return false;
    return true;
}

// Most values depend on data. Remembering that ends the next search at once, and takes a quarter off a check for
// OpenCV.
static bool ask(Analysis *analysis, const Value *value, bool takes_symbols) {
    int steps_left = MAX_CONSTANT_STEPS;
    if (follows_from_constants(analysis, value, takes_symbols, &steps_left))
        return true;
    while (analysis->varying[takes_symbols].count <= value->id)
        PUSH(analysis->arena, analysis->varying[takes_symbols], NULL);
    analysis->varying[takes_symbols].items[value->id] = value;
    return false;
}

bool is_known_before_run(Analysis *analysis, const Value *value) {
    return ask(analysis, value, false);
}

bool follows_from_shapes(Analysis *analysis, const Value *value) {
    return ask(analysis, value, true);
}
