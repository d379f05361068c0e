#include "onnx/check/constants.h"

bool is_stored_constant(const Value *value) {
    return value->producer ? has_trait(value->producer->op, TRAIT_BIT(TRAIT_CONSTANT_LIKE)) : value->tensor != NULL;
}

bool has_fixed_contents(const Fact *fact) {
    const Contents *contents = fact->contents;
    for (size_t i = 0; contents && contents->dims && i < contents->count; i++)
        if (!dim_is_constant(contents->dims[i]))
            return false;
    return contents && fact->type.kind == TYPE_TENSOR && (contents->dims || contents->ints || contents->reals);
}

static bool follows_from_constants(const Analysis *analysis, const Value *value, int *steps_left) {
    const Node *node = value->producer;
    if (is_stored_constant(value) || has_fixed_contents(fact_of(analysis, value)))
        return true;
    if (!node || !has_trait(node->op, PURE) || node->regions || --*steps_left < 0)
        return false;
    EACH (input, node->inputs)
        if (*input && !follows_from_constants(analysis, *input, steps_left))
            return false;
    return true;
}

bool is_known_before_run(const Analysis *analysis, const Value *value) {
    int steps_left = MAX_CONSTANT_STEPS;
    return follows_from_constants(analysis, value, &steps_left);
}
