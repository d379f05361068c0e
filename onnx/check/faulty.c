// Seeing a faulty node as a valid one, by knowing less of its inputs.
#include "onnx/check/facts.h"
#include "onnx/check/infer.h"

bool is_faulty(const Site *s) {
    return s->node->id < s->analysis->checked_nodes && s->analysis->flaws[s->node->id];
}

// Constants come last, as they steer the operator.
typedef enum { SIZES, RANKS, CONSTANTS, FORGETTING_COUNT } Forgetting;

static void forget(Site *s, Forgetting what) {
    EACH (input, s->node->inputs) {
        Fact *fact = *input ? fact_slot(s->analysis, *input) : NULL;
        if (!fact || !fact->type.shape.ranked || ((fact->tensor || fact->contents) && what != CONSTANTS))
            continue;
        fact->tensor = NULL;
        fact->contents = NULL;
        fact->type.shape = what == RANKS ? UNKNOWN_SHAPE : shape_of_rank(s->arena, (size_t)fact->type.shape.rank);
    }
}

Loosening loosen_inputs(Site *s) {
    if (!is_faulty(s))
        return (Loosening){0};
    Fact *saved = NEW_ARRAY(s->arena, Fact, input_count(s));
    for (size_t i = 0; i < input_count(s); i++)
        saved[i] = *input_fact(s, i);
    Loosening loosening = {saved, "it has a fault"};
    bool may_mend = s->op && !s->node->regions && s->analysis->flaws[s->node->id] == FLAWED;
    for (Forgetting what = SIZES; may_mend && loosening.fault && what < FORGETTING_COUNT; what++) {
        forget(s, what);
        loosening.fault = infer_new_node(s->analysis, s->node);
    }
    return loosening;
}

void restore_inputs(Site *s, Loosening loosening) {
    for (size_t i = 0; loosening.saved && i < input_count(s); i++)
        if (s->node->inputs.items[i])
            *fact_slot(s->analysis, s->node->inputs.items[i]) = loosening.saved[i];
}
